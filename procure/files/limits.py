"""Limits on input. docs/formats.md lists them for users."""

MEBIBYTE = 2**20

LARGEST_FILE = 512 * MEBIBYTE
LARGEST_YAML = 8 * MEBIBYTE
DEEPEST_YAML = 100
MOST_YAML_VALUES = 1_000_000
"""Counted with aliases expanded."""
MOST_TABLE_CELLS = 10_000_000
LARGEST_UNPACKED_WORKBOOK = 512 * MEBIBYTE
MOST_RESULT_COLUMNS = 2_000
MOST_TABLE_SCORES = 500_000
MOST_MARKS = 5_000_000
"""In one log: its scores times the samples behind each."""
MOST_JSON_VALUES = 25_000_000
"""Counted as commas and opening brackets, before the file is parsed."""

LARGEST_UNPACKED_ARCHIVE = 16_384 * MEBIBYTE
HIGHEST_UNPACKING_RATIO = 300
ALWAYS_UNPACKED = 32 * MEBIBYTE
"""Up to this size an archive may have any ratio."""
MOST_ARCHIVE_MEMBERS = 500_000
DEEPEST_ARCHIVE = 3
"""A zip in a zip may hold Inspect logs, which are zips too."""


def size_text(size: int) -> str:
    return f"{size / MEBIBYTE:,.0f} MiB"
