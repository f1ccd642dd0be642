"""Claims and suites in other tools' formats. Each writer returns files by relative path, and touches no disk."""
