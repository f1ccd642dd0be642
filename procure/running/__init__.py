"""Runs: asking a system a suite's tasks, and keeping everything that was paid for."""
