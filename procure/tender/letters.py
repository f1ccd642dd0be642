"""One signed letter for each bidder."""

from pathlib import Path

from procure.analysis.decide import decide
from procure.contract import wording
from procure.contract.errors import InputError
from procure.files.writing import write_file
from procure.reports.letter_view import letter_to
from procure.reports.paper.pdf import render_pdf
from procure.reports.templating import render_html
from procure.reports.text import fitted
from procure.tender.ledger import reading
from procure.tender.record import entries_since_the_ruling, evidence_of
from procure.workflows.press import Press


def write_letters(folder: Path, output: Path, press: Press) -> dict[str, Path]:
    """The files by vendor."""
    with reading(folder) as ledger:
        evidence, stale = evidence_of(folder, ledger, None), entries_since_the_ruling(ledger)
    tender = evidence.tender
    if tender is None or tender.ruling is None or stale:
        cause = "the ledger has changed since the decision" if stale else "nobody has decided yet"
        raise InputError(cause, file=folder, advice="Record the decision with `procure tender decide`.")
    if output.is_dir() and any(output.glob("letter-*.pdf")):
        raise InputError(
            "already holds letters", file=output, advice="Choose a new folder, so that old and new are not mixed."
        )
    decision, letters, paths = decide(evidence), {}, {}
    for vendor in sorted({candidate.vendor for candidate in decision.candidates}):
        cover = press.cover(tender.title, tender.buyer)
        facts = {
            "digest": tender.digest,
            "head": tender.head,
            "reference": tender.reference,
            "as_of": tender.ruling.as_of,
        }
        facts["decider"] = f"{tender.ruling.name}, {tender.ruling.role}"
        html = render_html(
            "letter.html.j2",
            press.templates,
            cover=cover,
            fitted=fitted,
            letter=letter_to(vendor, decision, tender.ruling),
            **facts,
        )
        name = f"letter-{wording.slug(vendor)}"
        while output / f"{name}.pdf" in letters:
            name += "-2"
        paths[vendor] = output / f"{name}.pdf"
        letters[paths[vendor]] = press.signed(render_pdf(html, {}), cover)
    for path, data in letters.items():
        write_file(path, data)
    return paths
