"""Finding, loading and locking suites and policies."""
