"""Reads the ledger as evidence for a decision, and as a timeline for people."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from pydantic import TypeAdapter

from procure.checks.declaring import Declarations
from procure.checks.names import model_key, organisation_key, same_model
from procure.contract.audit import Audit
from procure.contract.award import Ratings
from procure.contract.declaration import Declaration
from procure.contract.errors import InputError
from procure.contract.evidence import Evidence
from procure.contract.filed import FiledClaim, Verdict
from procure.contract.finding import Concern
from procure.contract.tender import Event, Ruling, TenderRecord
from procure.contract.wording import count, quote, short_list, some
from procure.tender.ledger import Entry, Ledger
from procure.tender.rules import Rules, rules_in_force
from procure.workflows.gather import day_of_check, pair_with_suites

_CLAIMS = TypeAdapter(list[FiledClaim])
_BEARS_ON_THE_RESULT = ("amendment", "bid", "clarification", "run", "verdicts", "withdrawal", "ratings")
_LATE = "It arrived after the deadline."


def dump_claims(claims: list[FiledClaim]) -> bytes:
    return _CLAIMS.dump_json(claims, exclude_none=True)


def claims_of(entry: Entry, ledger: Ledger) -> list[FiledClaim]:
    """As they were read on receipt, under the vendor's name in the ledger."""
    claims = _CLAIMS.validate_python(json.loads(ledger.file(entry.body["files"][0])))
    return [replace(filed, vendor=entry.body["vendor"], receipt_order=entry.number) for filed in claims]


def standing_bids(ledger: Ledger) -> list[Entry]:
    replaced = {entry.body["supersedes"] for entry in ledger.of_kind("bid", "run")}
    return [entry for entry in ledger.of_kind("bid") if entry.id not in replaced]


def ruling_of(ledger: Ledger) -> Ruling | None:
    rulings = ledger.of_kind("decision")
    return Ruling.model_validate(rulings[-1].body["ruling"]) if rulings else None


def evidence_of(folder: Path, ledger: Ledger, as_of: date | str | None) -> Evidence:
    """By default as of the decision or, before one, of the last entry, so that the clock plays no part."""
    ledger.check_files()
    rules, ruling = rules_in_force(folder, ledger), ruling_of(ledger)
    claims = [filed for entry in ledger.of_kind("bid", "run") for filed in current_claims(entry, ledger, rules)]
    if not claims:
        raise InputError("has no bids yet", file=folder, advice="Record them with `procure tender submit`.")
    terms, last = rules.terms, ledger.entries[-1]
    record = TenderRecord(
        title=terms.title,
        buyer=terms.buyer,
        reference=terms.reference,
        digest=rules.lock.digest,
        head=last.hash,
        timeline=timeline_of(ledger),
        flags=tuple(tender_flags(ledger)),
        audits=tuple(audit for _, audit in standing_audits(ledger)),
        ruling=ruling,
    )
    return Evidence(
        suites=rules.suites,
        claims=tuple((filed, suite.name) for filed, suite in pair_with_suites(claims, rules.suites) if suite),
        policy=terms.policy,
        award=terms.award,
        as_of=day_of_check(as_of or (ruling.as_of if ruling and not entries_since_the_ruling(ledger) else last.time)),
        ratings=_ratings(ledger),
        tender=record,
    )


def current_claims(entry: Entry, ledger: Ledger, rules: Rules) -> Iterator[FiledClaim]:
    """With everything that the ledger has since recorded about them."""
    forms = [
        Declaration.model_validate(e.body["declaration"])
        for e in ledger.of_kind("clarification")
        if entry.id in e.body["bids"]
    ]
    verdicts = {
        key: found
        for e in ledger.of_kind("verdicts")
        for key, found in json.loads(ledger.file(e.body["files"][0])).items()
    }
    successor = next((e for e in ledger.of_kind("bid", "run") if e.body["supersedes"] == entry.id), None)
    for filed, suite in pair_with_suites(map(Declarations(forms).apply, claims_of(entry, ledger)), rules.suites):
        assert suite is not None
        concerns = [*filed.concerns, *_concerns(filed, entry, rules), *_failed_audits(filed, suite.name, entry, ledger)]
        if successor:
            concerns.append(
                Concern("superseded", None, f"It was replaced by {successor.id}.", "None needed.", "blocking")
            )
        if graded := verdicts.get(f"{entry.id} {filed.id}"):
            filed = replace(filed, judgements={key: Verdict(*verdict) for key, verdict in graded["judgements"].items()})
            concerns += [Concern(*concern) for concern in graded["concerns"]]
        yield replace(
            filed, concerns=tuple(concerns), source=replace(filed.source, path=f"{entry.id} {filed.source.path}")
        )


def _concerns(filed: FiledClaim, entry: Entry, rules: Rules) -> Iterator[Concern]:
    deadline, model = rules.terms.dates.deadline, filed.claim.model
    if entry.kind == "bid" and deadline and entry.time > deadline:
        message = (
            f"The bid arrived at {entry.time:%Y-%m-%d %H:%M} UTC, after the deadline of {deadline:%Y-%m-%d %H:%M %Z}."
        )
        yield Concern(
            "late_bid", None, message, "Record why it is accepted, or set late_bid to blocking in the policy."
        )
    for barred in rules.terms.barred_models:
        if any(name and same_model(name, barred) for name in (model.name, model.base)):
            yield Concern(
                "barred_model",
                "model.name",
                f"The tender does not admit {quote(barred)}.",
                "Ask the vendor for another model.",
            )


def standing_audits(ledger: Ledger) -> list[tuple[Entry, Audit]]:
    withdrawn = {entry.body["audit"] for entry in ledger.of_kind("withdrawal")}
    return [(e, Audit.model_validate(e.body["audit"])) for e in ledger.of_kind("audit") if e.id not in withdrawn]


def _failed_audits(filed: FiledClaim, suite: str, entry: Entry, ledger: Ledger) -> Iterator[Concern]:
    """A failure follows the vendor into a later bid, under any name, until as large an audit of that one passes."""
    audits = [
        (e.body["bid"], audit)
        for e, audit in standing_audits(ledger)
        if entry.kind == "bid" and audit.vendor == filed.vendor and audit.suite == suite and not audit.after_award
    ]
    own = [
        audit
        for bid, audit in audits
        if bid == entry.id and same_model(audit.claimed_model or "", filed.claim.model.name or "")
    ]
    passed_on = max((audit.sample for audit in own if audit.verdict in ("passed", "not_confirmed")), default=0)
    for bid, audit in audits:
        inherited = bid != entry.id and passed_on < audit.sample and _inherits(filed, entry, bid, audit, ledger)
        if audit.verdict == "failed" and (inherited or any(audit is mine for mine in own)):
            message = f"On the earlier bid {bid}: " * inherited + audit.statement.rpartition(" It would catch")[0]
            remedy = "Ask the vendor to explain the difference, or run the whole suite on this model yourself."
            yield Concern("audit_failed", None, message, remedy)


def _inherits(filed: FiledClaim, entry: Entry, audited_bid: str, audit: Audit, ledger: Ledger) -> bool:
    if same_model(audit.claimed_model or "", filed.claim.model.name or ""):
        return True
    replaced, by_id = entry.body["supersedes"], {bid.id: bid for bid in ledger.of_kind("bid")}
    while replaced not in (None, audited_bid):
        replaced = by_id[replaced].body["supersedes"]
    still_offered = model_key(audit.claimed_model or "")[0] in {offer[0] for offer in entry.body["offers"]}
    return replaced is not None and not still_offered


def _ratings(ledger: Ledger) -> Ratings:
    """A later rating of the same vendor on the same criterion corrects the earlier one."""
    given = [Ratings.model_validate(entry.body["ratings"]) for entry in ledger.of_kind("ratings")]
    spelling: dict[str, str] = {}
    merged: dict[str, dict[str, float]] = {}
    for ratings in given:
        for name, marks in ratings.ratings.items():
            merged.setdefault(spelling.setdefault(organisation_key(name), name), {}).update(marks)
    return Ratings(
        rated_by="; ".join(dict.fromkeys(str(ratings.rated_by) for ratings in given)) or None, ratings=merged
    )


def entries_since_the_ruling(ledger: Ledger) -> list[Entry]:
    rulings = ledger.of_kind("decision")
    return [
        entry
        for entry in ledger.entries
        if rulings and entry.number > rulings[-1].number and _bears_on_the_result(entry)
    ]


def _bears_on_the_result(entry: Entry) -> bool:
    if entry.kind == "audit":
        return entry.body["audit"]["verdict"] == "failed" and not entry.body["audit"]["after_award"]
    return entry.kind in _BEARS_ON_THE_RESULT


def timeline_of(ledger: Ledger) -> tuple[Event, ...]:
    return tuple(
        Event(
            id=e.id,
            time=e.time,
            kind=e.kind,
            vendor=e.body.get("vendor"),
            summary=_summary(e),
            flags=flags_of(e, ledger),
            hash=e.hash,
        )
        for e in ledger.entries
    )


def flags_of(entry: Entry, ledger: Ledger) -> tuple[str, ...]:
    earlier = {other.kind for other in ledger.entries if other.number < entry.number}
    flags = {
        _LATE: entry.kind == "bid" and entry.body["in_time"] is False,
        "It seemed to hold a secret, so a redacted copy is kept with the original's digest.": entry.body.get(
            "redacted"
        ),
        "The rules were changed after bids had arrived.": entry.kind == "amendment" and "bid" in earlier,
        "It came after a decision had been recorded.": _bears_on_the_result(entry) and "decision" in earlier,
    }
    return tuple(flag for flag, raised in flags.items() if raised)


def tender_flags(ledger: Ledger) -> Iterator[str]:
    """What an auditor or a losing bidder would ask about."""
    bids = ledger.of_kind("bid")
    if late := _vendors([entry for entry in bids if entry.body["in_time"] is False]):
        yield f"Late: a bid from {some(late, 6)} arrived after the deadline then in force."
    # Replacing a bid before the deadline is open to everyone.
    helped = _vendors(
        [*ledger.of_kind("clarification"), *(e for e in bids if e.body["supersedes"] and not e.body["in_time"])]
    )
    if helped and (others := [vendor for vendor in _vendors(bids) if vendor not in helped]):
        yield (f"A second chance was given to {some(helped, 6)} only, not to {some(others, 6)}. Record why.")
    for entry in ledger.of_kind("amendment"):
        after = ", after bids had arrived" if any(bid.number < entry.number for bid in bids) else ""
        yield f"Amendment {entry.body['lock']['amendment']} changed the rules{after}: {entry.body['reason']}"
    for entry, audit in standing_audits(ledger):
        if audit.after_award and audit.verdict == "failed":
            yield f"The model that {audit.vendor} delivered failed its audit against the winning bid ({entry.id})."
    finished = {entry.body["audit"]["seed"] for entry in ledger.of_kind("audit")}
    if dropped := [entry.id for entry in ledger.of_kind("audit_started") if entry.body["seed"] not in finished]:
        yield f"An audit was begun but not finished: {some(dropped, 6)}."
    for entry in ledger.of_kind("withdrawal"):
        yield f"The audit {entry.body['audit']} of {entry.body['vendor']} was withdrawn: {entry.body['reason']}"
    if since := entries_since_the_ruling(ledger):
        yield f"The recorded decision is older than {some(entry.id for entry in since)}. Decide again."


def _vendors(entries: Sequence[Entry]) -> list[str]:
    return sorted({entry.body["vendor"] for entry in entries})


def _summary(entry: Entry) -> str:
    body = entry.body
    match entry.kind:
        case "lock":
            return f"Rules locked as {body['lock']['digest']}."
        case "amendment":
            return (
                f"Amendment {body['lock']['amendment']}: {body['reason']} ({short_list(body['changes'])})."
                f" Locked as {body['lock']['digest']}."
            )
        case "bid" | "run" | "clarification":
            what = {
                "bid": "Bid",
                "run": "The buyer's run",
                "clarification": f"Clarification of {some(body.get('bids', ()))}",
            }[entry.kind]
            return (
                f"{what}{', replacing ' + body['supersedes'] if body.get('supersedes') else ''}: {body['file']},"
                f" {body['digest']}."
            )
        case "audit_started":
            return f"Audit of {body['bid']} begun, with seed {body['seed']}."
        case "audit":
            return (
                f"{'The delivered model against' if body['audit']['after_award'] else 'Audit of'} {body['bid']}:"
                f" {body['audit']['statement']}"
            )
        case "ratings":
            marks = (
                f"{name} {criterion} {mark:g}"
                for name, given in body["ratings"]["ratings"].items()
                for criterion, mark in given.items()
            )
            return f"Ratings by {body['ratings']['rated_by']}: {some(marks, 60)}."
        case "withdrawal":
            return f"The audit {body['audit']} withdrawn: {body['reason']}"
        case "verdicts":
            return f"The judge's verdicts on {count(body['claims'], 'claim')}."
    ruling = body["ruling"]
    outcome = f"award to {ruling['awarded_to']}" if ruling["awarded_to"] else "no award"
    return (
        f"Decision by {ruling['name']}, {ruling['role']}:"
        f" {outcome}{', departing from the recommendation' * bool(ruling['departure_reason'])}."
    )
