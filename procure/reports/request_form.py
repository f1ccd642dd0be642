"""The form that asks a vendor for what it still owes. Filled in, it is a declaration."""

import json
import textwrap

from procure.checks.declaring import can_be_declared
from procure.contract.checked import CheckedClaim, CheckReport
from procure.contract.fields import describe
from procure.contract.finding import Finding
from procure.contract.wording import place_in_file
from procure.reports import check_view as view
from procure.reports.text import one_line

_FORMAT = "procure.declaration/1"
_INTRODUCTION = """\
# Request for missing information
#
# Fill in each value after its colon, as it was in the run that you reported, and send this file back.
# Put quotes round text that holds a colon or braces. Leave blank what you do not know.
# These values fill gaps only: they cannot change what your result file records.
"""
# The buyer's own business, or about other vendors.
_NOT_FOR_THE_VENDOR = ("suite_not_checked", "copied_outputs", "variant_divergence", "cross_party_divergence")


def owing(report: CheckReport) -> list[CheckedClaim]:
    return [checked for checked in report.claims if _fields(checked) or _other_requests(checked)]


def request_yaml(report: CheckReport) -> str:
    lines = [_INTRODUCTION, f"format: {_FORMAT}", "claims:" if owing(report) else "claims: []  # nothing is owed"]
    for checked in owing(report):
        lines += ["", f'  - id: "{checked.filed.id}"', f"    about: {json.dumps(_about(checked), ensure_ascii=False)}"]
        for finding in _other_requests(checked):
            lines += _comment(f"Needs a new result file: {finding.message}", 4)
        lines += ["    fields:"] if _fields(checked) else []
        for path in _fields(checked):
            lines += [*_comment(describe(path), 6), f"      {path}:"]
    return "\n".join(lines) + "\n"


def request_json(report: CheckReport) -> str:
    claims = [
        {
            "id": checked.filed.id,
            "about": " ".join(
                [_about(checked), *(f"Needs a new result file: {f.message}" for f in _other_requests(checked))]
            ),
            "fields": dict.fromkeys(_fields(checked)),
        }
        for checked in owing(report)
    ]
    return json.dumps({"format": _FORMAT, "claims": claims}, indent=2) + "\n"


def _about(checked: CheckedClaim) -> str:
    return one_line(f"{view.title(checked)} ({place_in_file(checked.filed.source.path, checked.filed.place)}).")


def _fields(checked: CheckedClaim) -> list[str]:
    paths = [str(finding.field) for finding in checked.findings if can_be_declared(finding)]
    rates = [
        f"prices.{name}"
        for name in ("currency", "input", "output")
        if getattr(checked.claim.prices, name, None) is None
    ]
    return list(dict.fromkeys(part for path in paths for part in (rates if path == "prices" else [path])))


def _other_requests(checked: CheckedClaim) -> list[Finding]:
    blocking = (finding for finding in checked.findings if finding.severity == "blocking")
    return [finding for finding in blocking if not can_be_declared(finding) and finding.code not in _NOT_FOR_THE_VENDOR]


def _comment(text: str, indent: int) -> list[str]:
    prefix = " " * indent + "# "
    return textwrap.wrap(one_line(text), 110, initial_indent=prefix, subsequent_indent=prefix)
