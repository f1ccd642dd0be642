"""Derives a decision again from its evidence, offline."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

from procure.analysis.decide import decide
from procure.catalog.suites import matches_its_digests
from procure.contract.errors import InputError, ScorerUnavailableError
from procure.contract.verification import Derivation
from procure.contract.wording import quote
from procure.files.json_text import parse_json
from procure.formats.evidence_archive import VersionUnavailableError, unpack_evidence
from procure.workflows.report_files import DECISION, EVIDENCE

_FLOAT_TOLERANCE = 1e-9
# These amounts come from floating point and are then rounded, so the last digit can differ between machines.
_ESTIMATES = ("cost_per_success_interval", "break_even")
_ESTIMATE_TOLERANCE = 2e-5


def rederive(decision: bytes, archive: bytes) -> tuple[Derivation, list[str]]:
    try:
        evidence = unpack_evidence(archive, EVIDENCE)
        if altered := [suite.name for suite in evidence.suites if not matches_its_digests(suite)]:
            return "differs", [
                f"The suite {quote(name)} in the evidence is not the one that its digest names." for name in altered
            ]
        differences = list(islice(_differences(parse_json(decision, DECISION), decide(evidence).to_json(), ""), 3))
    except (VersionUnavailableError, ScorerUnavailableError) as error:
        return "not_rederived", [str(error)]
    except InputError as error:
        return "differs", [str(error)]
    return "differs" if differences else "equal", differences


def _differences(signed: Any, derived: Any, path: str) -> Iterator[str]:
    if isinstance(signed, dict) and isinstance(derived, dict):
        for key in signed | derived:
            yield from _differences(signed.get(key), derived.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(signed, list) and isinstance(derived, list) and len(signed) == len(derived):
        for index, pair in enumerate(zip(signed, derived, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif signed != derived and not _is_close(signed, derived, path):
        yield f"{path or DECISION} is {quote(signed)} in the report, but the evidence gives {quote(derived)}."


def _is_close(signed: Any, derived: Any, path: str) -> bool:
    estimate = any(name in path for name in _ESTIMATES)
    if not estimate and not (isinstance(derived, float) and isinstance(signed, float | int)):
        return False
    try:
        return math.isclose(
            float(signed), float(derived), rel_tol=_ESTIMATE_TOLERANCE if estimate else _FLOAT_TOLERANCE, abs_tol=1e-15
        )
    except (TypeError, ValueError, OverflowError):
        return False
