"""The arithmetic of the Learn page's experiments, on simulated patients whose true risk is known."""
