"""Records what arrives: bids, the buyer's runs, clarifications, a judge's verdicts and people's ratings."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from procure.analysis.decide import decide
from procure.checks.names import model_key, name_key, organisation_key
from procure.contract.award import Ratings
from procure.contract.claim import Claim
from procure.contract.errors import InputError
from procure.contract.filed import FiledClaim, Source
from procure.contract.finding import Concern
from procure.contract.suite import Suite
from procure.contract.tender import Receipt
from procure.contract.values import is_placeholder
from procure.contract.wording import file_name, quote, some, suggest
from procure.formats.reading import read_results
from procure.tender.ledger import Entry, Ledger, writing
from procure.tender.originals import Original, original_of
from procure.tender.record import claims_of, dump_claims, evidence_of, standing_bids
from procure.tender.rules import rules_in_force
from procure.tender.timeline import flags_of, standing_audits
from procure.workflows.compare import RatingsLike, load_form
from procure.workflows.gather import load_declarations, pair_with_suites
from procure.workflows.records import with_buyer_records


def submit(
    folder: Path,
    file: Path,
    *,
    vendor: str | None,
    supersedes: str | None,
    columns: Mapping[str, str] | None,
    unreadable: bool,
) -> Receipt:
    """A file that the buyer's own history shows to be its run is recorded as that, not as a bid."""
    found = read_results(file, columns=columns)
    original, companions = original_of(file), [original_of(path) for path in _read_beside(file, found.used)]
    if unreadable and not found.errors:
        raise InputError("can be read", file=file, advice="Leave out --unreadable.")
    if found.errors:
        error = found.errors[0]
        if not unreadable:
            advice = f"{error.advice or ''} To record its arrival all the same, add --vendor NAME --unreadable."
            raise InputError(error.cause, file=error.file, place=error.place, advice=advice.strip())
        found.claims.append(_unread_claim(original, error))
    with writing(folder) as ledger:
        rules = rules_in_force(folder, ledger)
        pairs = with_buyer_records(pair_with_suites(found.claims, rules.suites))
        claims = [replace(filed, source=replace(filed.source, path=file_name(filed.source.path))) for filed, _ in pairs]
        offers = sorted({_offer(filed, suite) for filed, suite in pairs if suite})
        own_run, deadline = all(filed.buyer_run for filed in claims), rules.terms.dates.deadline
        name = _as_recorded(_vendor(claims, vendor, file, ledger), ledger)
        body = {
            "vendor": name,
            "file": original.name,
            "digest": original.digest,
            "companions": {companion.name: companion.digest for companion in companions},
            "redacted": any(part.redacted for part in (original, *companions)),
            "offers": offers,
            "supersedes": None if own_run and not supersedes else _replaced(ledger, name, offers, supersedes),
            "in_time": None if deadline is None else datetime.now(UTC) <= deadline,
        }
        entry = ledger.append(
            "run" if own_run else "bid", body, [dump_claims(claims), *(part.copy for part in (original, *companions))]
        )
    return receipt_for(entry, ledger)


def clarify(folder: Path, form: Path, vendor: str | None) -> Receipt:
    with writing(folder) as ledger:
        rules_in_force(folder, ledger)
        bids = {entry.id: claims_of(entry, ledger) for entry in standing_bids(ledger)}
        (declaration,) = load_declarations(form, [filed for claims in bids.values() for filed in claims], [])
        if not declaration.fields and not any(entry.fields for entry in declaration.claims):
            raise InputError("states nothing", file=form, advice="Ask the vendor to fill it in.")
        asked = {entry.id for entry in declaration.claims}
        named = vendor or declaration.vendor
        chosen = [
            entry
            for entry in standing_bids(ledger)
            if (not named or organisation_key(named) == organisation_key(entry.body["vendor"]))
            and (not asked or asked & {filed.id for filed in bids[entry.id]})
        ]
        if len({entry.body["vendor"] for entry in chosen}) != 1:
            vendors = sorted({entry.body["vendor"] for entry in standing_bids(ledger)})
            raise InputError(
                "does not fit exactly one vendor's bid",
                file=form,
                advice=f"Name the vendor with --vendor: {some(vendors, 10)}.",
            )
        original = original_of(form)
        body = {
            "vendor": chosen[0].body["vendor"],
            "file": original.name,
            "digest": original.digest,
            "redacted": original.redacted,
            "bids": [entry.id for entry in chosen],
            "declaration": declaration.model_dump(mode="json", exclude={"vendor"}),
        }
        entry = ledger.append("clarification", body, [original.copy])
    return receipt_for(entry, ledger)


def record_ratings(folder: Path, ratings: RatingsLike) -> Receipt:
    given = load_form(Ratings, ratings, "ratings")
    if is_placeholder(given.rated_by) or not given.ratings:
        raise InputError(
            "ratings need rated_by, and at least one rating", advice="The record must show who scored what."
        )
    with writing(folder) as ledger:
        entry = ledger.append("ratings", {"ratings": given.model_dump(mode="json")})
        decide(evidence_of(folder, ledger, None))  # ratings that do not fit the bids or the rule are not recorded
    return receipt_for(entry, ledger)


def record_verdicts(folder: Path) -> Receipt:
    """Copies in what `procure judge` has stored for the bids, since a tender's decision uses the ledger alone."""
    with writing(folder) as ledger:
        suites = rules_in_force(folder, ledger).suites
        bids = [(bid, replace(filed, concerns=())) for bid in standing_bids(ledger) for filed in claims_of(bid, ledger)]
        judged = with_buyer_records(pair_with_suites((filed for _, filed in bids), suites))
        verdicts = {
            f"{bid.id} {filed.id}": {"judgements": dict(filed.judgements), "concerns": filed.concerns}
            for (bid, _), (filed, _) in zip(bids, judged, strict=True)
            if filed.judgements
        }
        if not verdicts:
            raise InputError(
                "no verdicts are stored for these bids", file=folder, advice="Run `procure judge` on their files first."
            )
        entry = ledger.append("verdicts", {"claims": len(verdicts)}, [json.dumps(verdicts).encode()])
    return receipt_for(entry, ledger)


def withdraw_audit(folder: Path, receipt: str, reason: str) -> Receipt:
    if is_placeholder(reason):
        raise InputError(
            "withdrawing an audit needs a reason", advice="Say what was wrong with it: the report shows it."
        )
    with writing(folder) as ledger:
        rules_in_force(folder, ledger)
        audits = {entry.id: entry for entry, _ in standing_audits(ledger)}
        audit = audits.get(receipt.strip().upper())
        if audit is None:
            raise InputError(
                f"no audit stands under the receipt {quote(receipt)}", advice="`procure tender log` lists them."
            )
        entry = ledger.append(
            "withdrawal", {"vendor": audit.body["vendor"], "audit": audit.id, "reason": reason.strip()}
        )
    return receipt_for(entry, ledger)


def receipt_for(entry: Entry, ledger: Ledger) -> Receipt:
    vendor, digest = entry.body.get("vendor"), entry.body.get("digest")
    return Receipt(
        id=entry.id,
        kind=entry.kind,
        vendor=vendor,
        digest=digest,
        time=entry.time,
        head=entry.hash,
        flags=flags_of(entry, ledger),
    )


def _unread_claim(original: Original, error: InputError) -> FiledClaim:
    """Stands for a bid that cannot be read, so that its bidder is in the report and gets a letter."""
    reason = InputError(error.cause, file=file_name(error.file or original.name), place=error.place)
    concern = Concern("source_conflict", None, f"The bid could not be read: {reason}", "Ask the vendor to replace it.")
    source = Source(original.name, original.digest, "unreadable")
    return FiledClaim(claim=Claim(), source=source, place="whole file", concerns=(concern,))


def _bid_named(ledger: Ledger, receipt: str) -> Entry:
    bids = {entry.id: entry for entry in ledger.of_kind("bid")}
    number = receipt.strip().upper().removeprefix("R")
    found = bids.get(f"R{number.zfill(4)}")
    if found is None:
        raise InputError(
            f"no bid has the receipt {quote(receipt)}",
            advice=suggest(receipt, bids) if bids else "There are no bids yet.",
        )
    return found


def _read_beside(file: Path, used: Iterable[str]) -> list[Path]:
    """Such as the samples of a harness's log."""
    paths = () if file.is_dir() else map(Path, used)
    return sorted(path for path in paths if path.is_file() and not path.samefile(file))


def _offer(filed: FiledClaim, suite: Suite) -> tuple[str, str, str]:
    return model_key(filed.claim.model.name or "")[0], filed.claim.model.quantization or "", suite.name


def _vendor(claims: list[FiledClaim], given: str | None, file: Path, ledger: Ledger) -> str:
    named = {filed.vendor for filed in claims}
    if given is None and all(filed.claim.run and filed.vendor == filed.claim.model.provider for filed in claims):
        # A run made without --vendor is named after its API, which is no bidder. The buyer's joins that model's bid.
        stems = {model_key(filed.claim.model.name or "")[0] for filed in claims if filed.buyer_run}
        named = {
            bid.body["vendor"] for bid in standing_bids(ledger) if stems & {offer[0] for offer in bid.body["offers"]}
        }
    name = given if given is not None else named.pop() if len(named) == 1 else None
    if name is None or is_placeholder(name):
        raise InputError("does not name one vendor", file=file, advice="Say whose bid it is with --vendor.")
    return name.strip()


def _as_recorded(name: str, ledger: Ledger) -> str:
    """One vendor keeps one spelling. Names that differ only in their legal form may be one company or two."""
    for known in (str(entry.body["vendor"]) for entry in ledger.of_kind("bid", "run")):
        if name_key(known) == name_key(name):
            return known
        if organisation_key(known) == organisation_key(name):
            advice = (
                f"If it is, pass --vendor {quote(known)}; if not, pass a name that differs in more than its legal form."
            )
            raise InputError(f"{quote(name)} may be the vendor already recorded as {quote(known)}", advice=advice)
    return name


def _replaced(ledger: Ledger, vendor: str, offers: list[tuple[str, str, str]], supersedes: str | None) -> str | None:
    standing = [entry for entry in standing_bids(ledger) if entry.body["vendor"] == vendor]
    old = _bid_named(ledger, supersedes) if supersedes else None
    if old and old not in standing:
        cause = (
            "has already been replaced"
            if old.body["vendor"] == vendor
            else f"is from {old.body['vendor']}, not {vendor}"
        )
        raise InputError(f"the bid {old.id} {cause}", advice="`procure tender log` lists the receipts.")
    for entry in standing:
        if entry is not old and set(map(tuple, entry.body["offers"])) & set(offers):
            raise InputError(
                f"{vendor} has already bid this model, in {entry.id}",
                advice=f"To replace that bid, pass --supersedes {entry.id}.",
            )
    return old.id if old else None
