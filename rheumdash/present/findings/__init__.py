"""A study's findings as tables and words. `figures.findings` draws them."""
