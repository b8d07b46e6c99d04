"""The Your data page: a visitor's cohort, the long work done on it, and the models that come of it."""
