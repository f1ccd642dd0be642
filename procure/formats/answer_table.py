"""A table with a row for each answer, as a vendor's own script writes it. One claim for each model in it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from procure.contract.claim import Claim
from procure.contract.errors import InputError
from procure.contract.fields import nested
from procure.contract.filed import FiledClaim
from procure.contract.sample import Sample
from procure.contract.validation import validate
from procure.contract.values import stated
from procure.contract.wording import quote, some, suggest
from procure.files.tables import Row, Table
from procure.formats.base import Fields, Found, ResultFile
from procure.formats.credentials import claim_without_secrets
from procure.formats.loose import words
from procure.formats.table_headings import BENCHMARK, MODEL, VENDOR, VERSION, chosen_fields, fields_by_heading

_HEADINGS = {
    "task_id": "task id, task, id, question id, sample id, item id, case id",
    # Not "answer", which as often heads the right answers.
    "output": "output, response, completion, prediction, reply, model output, model response, model answer, raw output",
    "repeat": "repeat, epoch",
    "attempt": "attempt",
    "status": "status",
    "served_model": "served model",
    "latency_ms": "latency ms, latency in ms",
    "usage.input_tokens": "input tokens, prompt tokens, tokens in, in tokens",
    "usage.cached_input_tokens": "cached input tokens, cached tokens",
    "usage.output_tokens": "output tokens, completion tokens, tokens out, out tokens",
    "usage.reasoning_tokens": "reasoning tokens",
}
_BY_NAME = {words(path.rpartition(".")[2]): path for path in _HEADINGS}
_TELL_CLAIMS_APART = (VENDOR, MODEL, VERSION, BENCHMARK)
# Under these headings, each row has its own prompt, mark, time or remark.
_OF_ONE_ANSWER = ("prompt.template", "result.", "notes", "run_status", "benchmark.subset")
_ROWS_ABOVE_THE_HEADINGS = 20


def split_columns(columns: Mapping[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """`--column`, as the fields of an answer and those of a claim."""
    own = {_BY_NAME[words(name)]: heading for name, heading in columns.items() if words(name) in _BY_NAME}
    return own, chosen_fields({name: heading for name, heading in columns.items() if words(name) not in _BY_NAME})


def header_of_answers(table: Table, chosen: Mapping[str, str]) -> Row | None:
    """The row that heads a column of tasks and one of outputs, if the table has one."""
    for row in table.rows[:_ROWS_ABOVE_THE_HEADINGS]:
        if all(_candidates(row, path, chosen) for path in ("task_id", "output")):
            return row
    return None


def read_answers(table: Table, header: Row, file: ResultFile) -> Iterator[Found]:
    """The vendor's own marks are not read: the buyer scores the outputs."""
    own, of_the_claim = split_columns(file.batch.columns)
    columns = {path: heading for path in _HEADINGS if (heading := _column(table, header, path, own, file))}
    settings = _settings(header, of_the_claim, set(columns.values()))
    groups: dict[tuple[str, ...], list[tuple[Row, dict[str, str]]]] = defaultdict(list)
    for row, cells in table.records(header, file.source.path):
        key = tuple(cells[settings[path]].strip() for path in _TELL_CLAIMS_APART if path in settings)
        groups[key].append((row, cells))
    if not groups:
        raise file.error("has headings, but no answers below them", "Ask for the whole file.", table.place(header))
    if unread := [
        cell for cell in map(str.strip, header.cells) if cell not in ("", *columns.values(), *settings.values())
    ]:
        file.batch.notes.append(
            f"{file.source.path}: columns not read: {some(map(quote, unread), 8)}. --column FIELD=HEADING names one."
        )
    for rows in groups.values():
        fields = _shared_fields(table, rows, settings, file)
        vendor = stated(fields.pop(VENDOR, None))
        samples = [_sample(cells, columns, file, table.place(row)) for row, cells in rows]
        found = file.filed(f"answers from {table.place(rows[0][0])}", fields, samples=samples, vendor=vendor)
        yield replace(found, claim=claim_without_secrets(found.claim)) if isinstance(found, FiledClaim) else found


def _candidates(header: Row, path: str, chosen: Mapping[str, str]) -> list[str]:
    names = [words(chosen[path])] if path in chosen else _HEADINGS[path].split(", ")
    taken = {words(heading) for other, heading in chosen.items() if other != path}
    return [cell.strip() for cell in header.cells if words(cell) in names and words(cell) not in taken]


def _column(table: Table, header: Row, path: str, chosen: Mapping[str, str], file: ResultFile) -> str | None:
    name, found = path.rpartition(".")[2], _candidates(header, path, chosen)
    found = [heading for heading in found if words(heading) == words(name)] or found
    if len(found) > 1:
        advice = f"Choose one with --column {name}=HEADING."
        raise file.error(f"{some(map(quote, found))} could each be the {name}", advice, table.place(header))
    if path in chosen and not found:
        advice = suggest(chosen[path], header.cells)
        raise file.error(f"has no column {quote(chosen[path])}", advice, table.place(header))
    return found[0] if found else None


def _settings(header: Row, chosen: Mapping[str, str], taken: set[str]) -> dict[str, str]:
    """The heading of each of the claim's fields that has a column."""
    headings = {words(cell): cell.strip() for cell in header.cells if cell.strip() not in taken}
    known = {fields_by_heading()[name]: heading for name, heading in headings.items() if name in fields_by_heading()}
    named = {path: headings[words(heading)] for path, heading in chosen.items() if words(heading) in headings}
    return {path: heading for path, heading in known.items() if not path.startswith(_OF_ONE_ANSWER)} | named


def _shared_fields(
    table: Table, rows: list[tuple[Row, dict[str, str]]], settings: Mapping[str, str], file: ResultFile
) -> Fields:
    """A setting may be written once, or in every row. A run's date is that of its first row."""
    fields: Fields = {}
    for path, heading in settings.items():
        for row, cells in rows:
            if (cell := cells[heading].strip()) and fields.setdefault(path, cell) != cell and path != "run_date":
                cause = f"{heading} is {quote(cell)} here, and {quote(fields[path])} above"
                raise file.error(cause, "One run has one value: ask for a file for each run.", table.place(row))
    return fields


def _sample(cells: Mapping[str, str], columns: Mapping[str, str], file: ResultFile, place: str) -> Sample:
    given = {path: cells[heading] for path, heading in columns.items() if cells[heading].strip() or path == "output"}
    if "task_id" not in given:
        advice = "Give each answer its task's id, and remove any row of totals."
        raise InputError("names no task", file=file.source.path, place=place, advice=advice)
    (sample,) = validate(Claim, {"samples": [nested(given)]}, file=file.source.path, place=place).samples or ()
    return sample
