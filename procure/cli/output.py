"""Results go to stdout; errors, notes and progress to stderr."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from procure.files.writing import json_text
from procure.reports.text import one_line

if TYPE_CHECKING:
    from rich.console import RenderableType

NO = 1
BAD_INPUT = 2
_FILES_WORTH_A_BAR = 200


def show(parts: "Iterable[RenderableType]") -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        with console.capture() as capture:
            console.print(part)
        print("\n".join(row.rstrip() for row in capture.get().splitlines()))


def say(*lines: str) -> None:
    for text in lines:
        print(one_line(text))


def show_json(value: Any) -> None:
    print(json_text(value))


def note(text: str) -> None:
    print(one_line(text), file=sys.stderr)


def complain(error: Exception) -> None:
    note(f"error: {error}")


@contextmanager
def file_progress() -> Iterator[Callable[[int, int], None]]:
    """A bar that appears only on a terminal, and only when there are many files."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def update(done: int, total: int) -> None:
            if total < _FILES_WORTH_A_BAR or not sys.stderr.isatty():
                return
            if not bars:
                from rich.console import Console
                from rich.progress import MofNCompleteColumn, Progress

                columns = (*Progress.get_default_columns(), MofNCompleteColumn())
                bar = stack.enter_context(Progress(*columns, console=Console(stderr=True), transient=True))
                bars.extend((bar, bar.add_task("Reading", total=total)))
            bars[0].update(bars[1], completed=done, total=total, description="Reading" if done < total else "Checking")

        yield update
