"""The Excel response form of a tender's pack, filled in by a vendor."""

from collections.abc import Iterator
from typing import Any

from procure.contract.claim import Claim
from procure.contract.errors import InputError
from procure.contract.fields import DOCUMENTS, claim_fields, nested
from procure.contract.filed import FiledClaim
from procure.contract.form import ANSWERS_SHEET, FIELD_HEADINGS, FIELDS_SHEET, FORMAT, NOTHING, SAMPLE_COLUMNS
from procure.contract.validation import validate
from procure.contract.values import as_keyword, stated
from procure.contract.wording import quote, suggest
from procure.files.documents import require_format
from procure.files.tables import Row, Table, read_tables
from procure.files.yaml_text import parse_yaml
from procure.formats.base import Found, ResultFile
from procure.formats.credentials import claim_without_secrets

_AS_SENT = "Fill in the form from the pack, with its sheets and headings as they were."
_EMPTY: dict[str, Any] = {"prompt.system": "", "protocol.tools": [], "generation.stop": []}
_STRUCTURED = ("generation.stop", "protocol.plan", "protocol.limits")


def read_response_form(_: None, file: ResultFile) -> Iterator[Found]:
    source = file.source
    tables = {as_keyword(table.sheet): table for table in read_tables(file.data, source.path)}
    if as_keyword(FIELDS_SHEET) not in tables:
        raise InputError(f"the sheet {FIELDS_SHEET} is hidden", file=source.path, advice=_AS_SENT)
    values = _values(tables[as_keyword(FIELDS_SHEET)], source.path)
    values.pop("format", None)
    vendor = stated(values.pop("vendor", None))
    claim = validate(Claim, nested(values), file=source.path, place=f"sheet {FIELDS_SHEET}")
    answers = tables.get(as_keyword(ANSWERS_SHEET))
    samples = (
        tuple(sample for row in _sample_rows(answers, source.path) for sample in row.samples or ()) if answers else ()
    )
    yield FiledClaim(
        claim=claim_without_secrets(claim.model_copy(update={"samples": samples or None})),
        source=source,
        place="form",
        vendor=vendor and vendor.strip(),
    )


def _records(table: Table, headings: tuple[str, ...], file: str) -> Iterator[tuple[Row, dict[str, str]]]:
    """Rows by heading, so that columns may be moved or added."""
    wanted = [as_keyword(heading) for heading in headings]
    header = next((row for row in table.rows if set(wanted) <= set(map(as_keyword, row.cells))), None)
    if header is None:
        raise InputError(
            f"lacks the headings {' and '.join(headings)}", file=file, place=f"sheet {table.sheet}", advice=_AS_SENT
        )
    names = [as_keyword(cell) for cell in header.cells]
    return ((row, dict(zip(names, row.cells, strict=False))) for row in table.rows if row.number > header.number)


def _values(table: Table, file: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    key, answer = map(as_keyword, FIELD_HEADINGS)
    rows = _records(table, FIELD_HEADINGS, file)
    given = [
        (row, as_keyword(cells.get(key, "")), cells[answer]) for row, cells in rows if cells.get(answer, "").strip()
    ]
    # First of all, since a newer form may have fields that are not known here.
    require_format({path: text for _, path, text in given}, FORMAT, file)
    for row, path, text in given:
        if path in values or not (path in ("format", "vendor", *claim_fields()) or path.startswith(DOCUMENTS)):
            cause = f"{path} is given twice" if path in values else f"unknown field {quote(path)}"
            raise InputError(
                cause,
                file=file,
                place=table.place(row),
                advice="Keep one." if path in values else suggest(path, claim_fields()),
            )
        if text.strip().casefold() == NOTHING:
            values[path] = _EMPTY.get(path)
        else:
            is_structured = path in _STRUCTURED and text.lstrip()[0] in "[{"
            values[path] = parse_yaml(text.encode(), f"{file}, {table.place(row)}") if is_structured else text
    return values


def _sample_rows(table: Table, file: str) -> Iterator[Claim]:
    """Each row is validated alone, so that an error can name it. One with no output or status was not answered."""
    for row, cells in _records(table, ("Task", "Output"), file):
        given = {
            path: cells[key]
            for heading, path in SAMPLE_COLUMNS.items()
            if path and cells.get(key := as_keyword(heading), "").strip()
        }
        if "output" in given or "status" in given:
            if given.get("output", NOTHING).strip().casefold() == NOTHING:
                given["output"] = ""
            yield validate(Claim, {"samples": [nested(given)]}, file=file, place=table.place(row))
