"""Building blocks for terminal output. Text goes in as `Text`, never as markup, so a vendor cannot style or link it."""

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from procure.reports.text import one_line

GOOD, BAD, CAUTION, QUIET = "green", "red", "yellow", "dim"


def line(text: str, style: str = "") -> Text:
    return Text(one_line(text), style=style, overflow="fold")


def indented(content: RenderableType, by: int = 2) -> Padding:
    return Padding(content, (0, 0, 0, by), expand=False)


def labelled(rows: list[tuple[Text, RenderableType]], label_width: int | None = None, gap: int = 2) -> Table:
    """Labels in a narrow column, with what they label wrapped beside them."""
    grid = Table.grid(padding=(0, gap))
    grid.add_column(no_wrap=True, min_width=label_width)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def table(headings: list[str], rows: list[list[str]], *, numeric: tuple[int, ...] = ()) -> Table:
    result = Table(box=None, pad_edge=False, header_style="bold")
    for position, heading in enumerate(headings):
        result.add_column(line(heading), justify="right" if position in numeric else "left", overflow="fold")
    for row in rows:
        result.add_row(*map(line, row))
    return result
