"""Reads whatever results it is given into claims."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from procure.contract.claim import Claim, Submission
from procure.contract.digests import digest_bytes
from procure.contract.errors import InputError
from procure.contract.filed import FiledClaim, Source
from procure.files.json_text import parse_json
from procure.files.text import read_bytes
from procure.formats.submission import FORMAT, read_submission

ResultLike = str | os.PathLike[str] | Submission | Claim | Mapping[str, Any]
Results = ResultLike | Iterable[ResultLike]
Progress = Callable[[int, int], None]
"""Called with how many files are done, and how many there are."""


@dataclass
class Reading:
    claims: list[FiledClaim] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def read_results(
    results: Results, *, columns: Mapping[str, str] | None = None, progress: Progress | None = None
) -> Reading:
    """What cannot be read is listed under `errors`, and the rest is still read."""
    items = [results] if isinstance(results, str | os.PathLike | Submission | Claim | Mapping) else list(results)
    if not items:
        raise InputError("no results were given", advice="Name at least one file.")
    reading = Reading()
    for number, item in enumerate(items, 1):
        try:
            for found in _read(item, number):
                reading.errors.append(found) if isinstance(found, InputError) else reading.claims.append(found)
        except InputError as error:
            reading.errors.append(error)
        if progress:
            progress(number, len(items))
    return reading


def _read(item: ResultLike, number: int) -> Iterator[FiledClaim | InputError]:
    if isinstance(item, str | os.PathLike):
        name, data = os.fspath(item), read_bytes(Path(item))
    elif isinstance(item, Mapping):
        name, data = f"<object {number}>", json.dumps(dict(item), default=str).encode()
    else:
        submission = Submission(claims=(item,)) if isinstance(item, Claim) else item
        name, data = f"<object {number}>", submission.model_dump_json(exclude_none=True).encode()
    return read_submission(parse_json(data, name, exact=True), Source(name, digest_bytes(data), FORMAT))
