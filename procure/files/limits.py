"""Limits on input. docs/limits.md lists them for users."""

MEBIBYTE = 2**20

LARGEST_FILE = 512 * MEBIBYTE
LARGEST_YAML = 8 * MEBIBYTE
DEEPEST_YAML = 100
MOST_YAML_VALUES = 1_000_000
"""Counted with aliases expanded."""
MOST_TABLE_CELLS = 10_000_000
LARGEST_UNPACKED_WORKBOOK = 512 * MEBIBYTE


def size_text(size: int) -> str:
    return f"{size / MEBIBYTE:,.0f} MiB"
