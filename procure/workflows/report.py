"""Writes a decision as signed files."""

import base64
import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import get_args

from procure.analysis.decide import decide
from procure.catalog.policies import DEFAULT_POLICY, PolicyLike
from procure.contract.cover import Cover, Paper, Seal
from procure.contract.decision import Decision
from procure.contract.digests import digest_bytes
from procure.contract.errors import InputError
from procure.contract.evidence import Evidence
from procure.contract.wording import quote, suggest
from procure.files.limits import MEBIBYTE
from procure.files.text import read_bytes
from procure.files.writing import json_text, write_file
from procure.formats.evidence_archive import pack_evidence, unpack_evidence
from procure.formats.reading import Results
from procure.reports.paper.page import render_page
from procure.reports.paper.pdf import Pdf, render_decision_pdf, require_pango
from procure.reports.workbook.book import render_workbook
from procure.signing.attestation import attest
from procure.signing.keys import Signer, load_signer, stored_signer
from procure.signing.pdf import sign_pdf
from procure.signing.workbook import sign_workbook
from procure.workflows.compare import AwardLike, RatingsLike, gather_evidence
from procure.workflows.gather import Declarations, Suites
from procure.workflows.report_files import ATTESTATION, DECISION, EVIDENCE, HTML, PDF, REPORT_FILES, WORKBOOK

PathLike = str | os.PathLike[str]
_IMAGES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg"}


@dataclass(frozen=True)
class Report:
    """What `procure.report` wrote."""

    decision: Decision
    files: tuple[Path, ...]
    signer: str | None
    """None for a draft."""
    notices: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Press:
    """How documents are dressed and signed."""

    signer: Signer | None
    timestamp_url: str | None = None
    templates: Path | None = None
    logo: str | None = None
    paper: Paper = "a4"

    def cover(
        self, title: str, buyer: str | None, decider: str | None = None, digests: tuple[tuple[str, str], ...] = ()
    ) -> Cover:
        now = datetime.now(UTC).replace(microsecond=0)
        seal = (
            Seal(signer=self.signer.name, fingerprint=self.signer.fingerprint, signed_at=now) if self.signer else None
        )
        return Cover(
            title=title, buyer=buyer, decider=decider, paper=self.paper, logo=self.logo, seal=seal, digests=digests
        )

    def signed(self, pdf: Pdf, cover: Cover) -> bytes:
        if self.signer is None or cover.seal is None:
            return pdf.data
        return sign_pdf(
            pdf.data,
            self.signer,
            signed_at=cover.seal.signed_at,
            page=pdf.seal_page,
            box=pdf.seal_box,
            timestamp_url=self.timestamp_url,
        )


def report(
    results: Results,
    *,
    output: PathLike,
    suite: Suites = None,
    policy: PolicyLike = DEFAULT_POLICY,
    award: AwardLike = None,
    ratings: RatingsLike = None,
    declare: Declarations = None,
    as_of: date | str | None = None,
    columns: Mapping[str, str] | None = None,
    key: PathLike | None = None,
    password: str | None = None,
    unsigned: bool = False,
    timestamp_url: str | None = None,
    title: str | None = None,
    buyer: str | None = None,
    decider: str | None = None,
    paper: str = "a4",
    logo: PathLike | None = None,
    templates: PathLike | None = None,
    pdf: bool = True,
    overwrite: bool = False,
) -> Report:
    """Compares the bids as `compare` does, and writes the decision into a folder as PDF, Excel, HTML and JSON.

    `key` is a PKCS#12 file; without it, the key from `procure keys create` signs. `unsigned` writes a marked draft.
    """
    press = set_up_press(key, password, unsigned, timestamp_url, templates, logo, paper)
    require_room(Path(output), pdf=pdf, overwrite=overwrite)
    evidence = gather_evidence(results, suite, policy, award, ratings, declare, as_of, columns)
    return publish(
        evidence, Path(output), press, title=title or "AI model selection", buyer=buyer, decider=decider, pdf=pdf
    )


def set_up_press(
    key: PathLike | None,
    password: str | None,
    unsigned: bool,
    timestamp_url: str | None,
    templates: PathLike | None,
    logo: PathLike | None,
    paper: str,
) -> Press:
    size = next((size for size in get_args(Paper) if size == paper.casefold()), None)
    if size is None:
        raise InputError(f"there is no paper size {quote(paper)}", advice=suggest(paper, get_args(Paper)))
    if unsigned and (key or timestamp_url):
        raise InputError(
            "a draft is neither signed nor timestamped", advice="Leave out --unsigned, or the key and timestamp."
        )
    password = password or os.environ.get("PROCURE_KEY_PASSWORD")
    signer = None if unsigned else load_signer(key, password) if key else stored_signer(password)
    if signer is None and not unsigned:
        advice = (
            "Give your organisation's with --key FILE.p12, make one with `procure keys create`,"
            " or pass --unsigned for a draft."
        )
        raise InputError("there is no key to sign with", advice=advice)
    return Press(
        signer=signer,
        timestamp_url=timestamp_url,
        templates=Path(templates) if templates else None,
        logo=_embedded(Path(logo)) if logo else None,
        paper=size,
    )


def require_room(folder: Path, *, pdf: bool, overwrite: bool) -> None:
    """Fails before any work is done."""
    if not overwrite and os.path.lexists(folder / ATTESTATION):
        raise InputError(
            "already holds a signed report", file=folder, advice="Choose another folder, or pass --overwrite."
        )
    if pdf:
        require_pango()


def publish(
    evidence: Evidence,
    folder: Path,
    press: Press,
    *,
    title: str,
    buyer: str | None,
    decider: str | None,
    pdf: bool = True,
) -> Report:
    if evidence.unread:
        raise InputError(evidence.unread[0], advice="A report needs every input: correct this one, or leave it out.")
    archive = pack_evidence(evidence)
    # Deciding from the archive itself means that it always supports the decision.
    decision = decide(unpack_evidence(archive, EVIDENCE))
    files = {DECISION: f"{json_text(decision.to_json(), ascii_only=False)}\n".encode(), EVIDENCE: archive}
    cover = press.cover(title, buyer, decider, tuple((name, digest_bytes(data)) for name, data in files.items()))
    files[HTML] = render_page(decision, cover, press.templates).encode()
    files[WORKBOOK] = render_workbook(decision, cover)
    paper = render_decision_pdf(decision, cover, press.templates, {DECISION: files[DECISION]}) if pdf else None
    if paper:
        files[PDF] = press.signed(paper, cover)
    if press.signer and cover.seal:
        files[WORKBOOK] = sign_workbook(files[WORKBOOK], press.signer, signed_at=cover.seal.signed_at)
        about = {"as_of": str(decision.as_of), "rules_version": decision.rules_version, "confidential": [EVIDENCE]}
        files[ATTESTATION] = attest(files, about, press.signer, signed_at=cover.seal.signed_at)
    written = _write(folder, files)
    return Report(decision, written, press.signer.name if press.signer else None, paper.notices if paper else ())


def _write(folder: Path, files: dict[str, bytes]) -> tuple[Path, ...]:
    """The attestation comes last, so a folder that was cut short never verifies."""
    for name in REPORT_FILES:
        if name in files:
            write_file(folder / name, files[name], private=name == EVIDENCE)
        else:
            (folder / name).unlink(missing_ok=True)
    return tuple(folder / name for name in REPORT_FILES if name in files)


def _embedded(logo: Path) -> str:
    from PIL import Image

    data = read_bytes(logo, limit=5 * MEBIBYTE)
    kind = next(
        (kind for mark, kind in _IMAGES.items() if data.startswith(mark)), "svg+xml" if b"<svg" in data[:2000] else None
    )
    try:
        if kind != "svg+xml":
            Image.open(logo, formats=("PNG", "JPEG")).verify()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise InputError(
            "is not a readable PNG, JPEG or SVG image", file=logo, advice="Save the logo as one of those."
        ) from None
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
