"""The manual's pages, and the blocks of code on them."""

import re
from typing import NamedTuple

from tests.conftest import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md")))
}


class Block(NamedTuple):
    language: str
    text: str


def blocks_of(page):
    return [Block(*found) for found in re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page], re.S | re.M)]
