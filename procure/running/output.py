"""A run's claim as bytes, a sample at a time: a large run cannot afford several copies of its text."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache

from pydantic import TypeAdapter

from procure.contract.claim import Claim, Submission
from procure.contract.sample import Sample


def claim_digest(claim: Claim) -> str:
    """Of content, so layout and the order of keys do not count."""
    head = claim.model_dump(mode="json", exclude_none=True, exclude={"samples"})
    digest = hashlib.sha256(json.dumps(head, sort_keys=True).encode())
    for line in _sample_lines(claim):
        digest.update(line)
    return f"sha256:{digest.hexdigest()}"


def file_content(submission: Submission) -> Iterator[bytes]:
    """For one claim: its settings indented for reading, then one sample to a line."""
    [claim] = submission.claims
    document = submission.model_dump(mode="json", exclude_none=True, exclude={"claims": {0: {"samples"}}})
    document["claims"][0]["samples"] = []
    before, _, after = json.dumps(document, indent=2, ensure_ascii=False).encode().rpartition(b"[]")
    yield before + b"["
    for position, line in enumerate(_sample_lines(claim)):
        yield (b",\n        " if position else b"\n        ") + line
    yield b"\n      ]" + after + b"\n"


def _sample_lines(claim: Claim) -> Iterator[bytes]:
    return (_sample_adapter().dump_json(sample, exclude_none=True) for sample in claim.samples or ())


@cache
def _sample_adapter() -> TypeAdapter[Sample]:
    return TypeAdapter(Sample)
