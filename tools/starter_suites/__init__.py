"""Seeded generators of the bundled suites' tasks. Run `python -m tools.starter_suites` to write and lock them."""
