"""Results go to stdout; errors, warnings, notes and progress to stderr."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal

from procure.files.writing import json_text
from procure.reports.text import encodable, one_line

if TYPE_CHECKING:
    from rich.console import RenderableType

NO = 1
BAD_INPUT = 2
_CLOSED_PIPE = 141  # as a shell reports it
_MOST_LISTED = 20


def show(parts: "Iterable[RenderableType]") -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for part in parts:
        with console.capture() as capture:
            console.print(part)
        print("\n".join(row.rstrip() for row in capture.get().splitlines()))


def say(*lines: str) -> None:
    for text in lines:
        print(encodable(one_line(text), sys.stdout))


def show_json(value: Any) -> None:
    """Takes records, paths and dates too, at any depth."""
    from pydantic_core import to_jsonable_python

    print(json_text(to_jsonable_python(value)))


def tell(value: Any, as_json: bool, *lines: str) -> None:
    """The result as JSON, or else the lines."""
    show_json(value) if as_json else say(*lines)


def aside(text: str) -> None:
    sys.stdout.flush()  # so that the two streams stay in order in one log
    print(encodable(one_line(text), sys.stderr), file=sys.stderr)


def remark(
    label: Literal["note", "warning", "error", "left out"], texts: Sequence[object], rest_in: str | None = None
) -> None:
    """With `rest_in`, the option that lists them all, a long list is cut short."""
    shown = texts[:_MOST_LISTED] if rest_in else texts
    for text in shown:
        aside(f"{label}: {text}")
    if len(shown) < len(texts):
        aside(f"{label}: {len(texts) - len(shown):,} more; {rest_in} lists them.")


@contextmanager
def until_the_reader_leaves() -> Iterator[None]:
    """After `| head`, typer would exit 1, which a pipeline takes for "the answer is no"."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it ends
        sys.exit(_CLOSED_PIPE)
