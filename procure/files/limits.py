"""Limits on input. docs/limits.md lists them for users."""

from procure.contract.errors import InputError

MEBIBYTE = 2**20

LARGEST_FILE = 512 * MEBIBYTE
LARGEST_YAML = 8 * MEBIBYTE
DEEPEST_YAML = 100
MOST_YAML_VALUES = 1_000_000
"""Counted with aliases expanded."""
MOST_TABLE_CELLS = 10_000_000
LARGEST_UNPACKED_WORKBOOK = 512 * MEBIBYTE
MOST_WORKBOOK_ELEMENTS = 5_000_000
MOST_COLUMNS = 2_000
MOST_SCORES = 500_000
"""In one file, of any format."""
MOST_TASKS = 250_000
MOST_MARKS = 5_000_000
"""In one file: its scores times the samples behind each."""
DEEPEST_JSON = 200
"""The parser's own."""
MOST_JSON_VALUES = 25_000_000
"""Counted as commas and opening brackets, before the file is parsed."""

LARGEST_UNPACKED_EVIDENCE = 2048 * MEBIBYTE
LARGEST_UNPACKED_ARCHIVE = 16_384 * MEBIBYTE
HIGHEST_UNPACKING_RATIO = 300
ALWAYS_UNPACKED = 32 * MEBIBYTE
"""Up to this size an archive may have any ratio."""
MOST_ARCHIVE_MEMBERS = 500_000
DEEPEST_ARCHIVE = 3
"""A zip in a zip may hold Inspect logs, which are zips too."""


def size_text(size: int) -> str:
    return f"{size / MEBIBYTE:,.0f} MiB"


def too_many_cells(file: object) -> InputError:
    return InputError(f"has more than the limit of {MOST_TABLE_CELLS:,} cells", file=file, advice="Split it.")
