"""A run's progress on stderr: one line that is rewritten on a terminal, and a line now and then in a log."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from procure.cli.output import note

if TYPE_CHECKING:
    from procure.contract.run_output import RunProgress

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def run_progress() -> Iterator[Callable[["RunProgress"], None]]:
    from procure.reports.run_terminal import progress_line

    on_terminal, phase, due, shown = sys.stderr.isatty(), "", 0.0, 0

    def rewrite(text: str) -> None:
        nonlocal shown
        text = text[: shutil.get_terminal_size().columns - 1]
        sys.stderr.write(f"\r{text.ljust(shown)}\r")
        sys.stderr.flush()
        shown = len(text)

    def update(now: "RunProgress") -> None:
        nonlocal phase, due
        if on_terminal:
            rewrite(progress_line(now))
        elif now.phase != phase or time.monotonic() >= due:
            phase, due = now.phase, time.monotonic() + _SECONDS_BETWEEN_LINES
            note(progress_line(now))

    try:
        yield update
    finally:
        if shown:
            rewrite("")
