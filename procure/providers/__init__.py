"""Systems under test: one file for each provider's API, and one for a Python function."""
