"""Reads a suite's tasks from JSON Lines, or from the buyer's own table."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from procure.contract.errors import InputError
from procure.contract.suite import Task
from procure.contract.validation import validate
from procure.contract.values import as_keyword, as_number
from procure.contract.wording import closest, quote, some, suggest
from procure.files.json_text import parse_json, parse_json_lines
from procure.files.tables import Row, Table, read_tables
from procure.files.text import decode, read_bytes

Columns = Mapping[str, str]
"""The column that holds each of a task's fields."""

_COLUMN_NAMES = {
    "id": "task_id question_id ticket_id key uid ref no number #",
    "input": "question prompt text query problem message ticket document task",
    "target": "answer expected expected_answer expected_output correct_answer label gold reference ground_truth output",
    "slice": "category topic type",
    "cluster": "group",
    "context": "passage background",
    "hidden": "held_out heldout holdout hold_out hidden_from_vendors private",
    "choices": "options",
    "metadata": "",
}
_WITH_COMMA = re.compile(r"[-−]?(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?")
_OPTION_COLUMN = re.compile(r"(?:(?:option|choice)[ _]?)?[a-j]", re.I)
_ROWS_BEFORE_HEADER = 20
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!)")


def read_tasks(path: Path) -> tuple[Task, ...]:
    """A suite's own task file. In JSON Lines its keys must be a task's, exactly."""
    data = read_bytes(path)
    return _tasks(_json_records(data, path), path) if _is_json(data, path) else import_tasks(path, {})


def import_tasks(path: Path, columns: Columns, sheet: str | None = None) -> tuple[Task, ...]:
    """Tasks from a file with the buyer's own headings. Columns that are not a task's fields are kept as metadata."""
    data = read_bytes(path)
    records = list(_json_records(data, path) if _is_json(data, path) else _table_records(data, path, columns, sheet))
    fields = _match_columns(list(dict.fromkeys(name for _, record in records for name in record)), columns, path)
    width = max(4, len(str(len(records))))
    renamed = [
        (place, _renamed(record, fields, f"task-{number:0{width}}", path, place))
        for number, (place, record) in enumerate(records, 1)
    ]
    for (_, task), target in zip(
        renamed, _with_decimal_points([task.get("target") for _, task in renamed]), strict=True
    ):
        task["target"] = target
    return _tasks(renamed, path)


def _tasks(records: Iterable[tuple[str, dict[str, Any]]], path: Path) -> tuple[Task, ...]:
    tasks = []
    first_seen: dict[str, str] = {}
    for place, record in records:
        task = validate(Task, record, file=path, place=place)
        if task.id in first_seen:
            cause = f"duplicate id {quote(task.id)}, first used at {first_seen[task.id]}"
            raise InputError(cause, file=path, place=place, advice="Give each task its own id.")
        if not (task.input.strip() if isinstance(task.input, str) else task.input):
            raise InputError("the input is blank", file=path, place=place, advice="Fill it in, or remove the task.")
        first_seen[task.id] = place
        tasks.append(task)
    if not tasks:
        raise InputError("holds no tasks", file=path, advice="Add at least one, with an input and a target.")
    return tuple(tasks)


def _is_json(data: bytes, path: Path) -> bool:
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return True
    return data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def _json_records(data: bytes, path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    if decode(data, path).lstrip().startswith("["):
        records = ((f"item {number}", item) for number, item in enumerate(parse_json(data, path, exact=True), 1))
    else:
        records = ((f"line {number}", item) for number, item in parse_json_lines(data, path, exact=True))
    for place, record in records:
        if not isinstance(record, dict):
            advice = 'Write one task to a line: {"id": ..., "input": ..., "target": ...}.'
            raise InputError("is not a JSON object", file=path, place=place, advice=advice)
        yield place, record


def _table_records(
    data: bytes, path: Path, columns: Columns, sheet: str | None
) -> Iterator[tuple[str, dict[str, Any]]]:
    table, header = _task_table(read_tables(data, path), path, columns, sheet)
    names = [cell.strip() for cell in header.cells]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        cause = f"two columns are headed {quote(repeated[0])}"
        raise InputError(cause, file=path, place=table.place(header), advice="Rename one.")
    for row in table.rows:
        if row.number <= header.number or row.cells == header.cells:
            continue
        if len(row.cells) > len(names):
            advice = "Give that column a heading, or put quotes round a cell that holds the separator."
            raise InputError("has more cells than there are headings", file=path, place=table.place(row), advice=advice)
        cells = zip(names, [*row.cells, *[""] * len(names)], strict=False)
        yield (
            table.place(row),
            {name or f"column {n}": cell.strip() for n, (name, cell) in enumerate(cells, 1) if name or cell.strip()},
        )


def _task_table(tables: list[Table], path: Path, columns: Columns, sheet: str | None) -> tuple[Table, Row]:
    if sheet is not None:
        names = [table.sheet for table in tables if table.sheet]
        tables = [table for table in tables if (table.sheet or "").casefold() == sheet.casefold()]
        if not tables:
            raise InputError(f"has no sheet {quote(sheet)}", file=path, advice=suggest(sheet, names) if names else None)
    found = [(table, header) for table in tables if (header := _header(table, columns))]
    if len(found) > 1:
        cause = f"has tasks on several sheets: {some(table.sheet or '' for table, _ in found)}"
        raise InputError(cause, file=path, advice="Choose one with --sheet.")
    if found:
        return found[0]
    rows = [(table, row) for table in tables for row in table.rows[:_ROWS_BEFORE_HEADER]]
    if not rows:
        raise InputError("holds no tasks", file=path, advice="Add a heading row and at least one task.")
    return max(rows, key=lambda pair: len(pair[1].cells))  # its headings make the most helpful error


def _header(table: Table, columns: Columns) -> Row | None:
    """The first row that heads an input column and one more. Rows above it are titles."""
    wanted = {as_keyword(columns["input"])} if "input" in columns else {"input", *_COLUMN_NAMES["input"].split()}
    rows = table.rows[:_ROWS_BEFORE_HEADER]
    narrowest = min(2, max((len(row.cells) for row in rows), default=0))
    return next((row for row in rows if len(row.cells) >= narrowest and wanted & set(map(as_keyword, row.cells))), None)


def _match_columns(names: list[str], chosen: Columns, path: Path) -> dict[str, str]:
    """The task field that each recognised column holds."""
    by_keyword = {as_keyword(name): name for name in names}
    fields: dict[str, str] = {}
    for field, name in chosen.items():
        if field not in _COLUMN_NAMES:
            raise InputError(f"a task has no field {quote(field)}", advice=suggest(field, _COLUMN_NAMES))
        if names and as_keyword(name) not in by_keyword:
            raise InputError(f"has no column {quote(name)}", file=path, advice=suggest(name, names))
        fields[by_keyword.get(as_keyword(name), name)] = field
    for field, synonyms in _COLUMN_NAMES.items():
        free = {keyword: name for keyword, name in by_keyword.items() if name not in fields}
        candidates = [free[field]] if field in free else [free[word] for word in synonyms.split() if word in free]
        if field in chosen or not names:
            continue
        if len(candidates) == 1:
            fields[candidates[0]] = field
        elif field in ("input", "target") and (candidates or field == "input"):
            cause = (
                f"could hold the {field} in {some(candidates)}"
                if candidates
                else f"has no {field} column among {some(names, 10)}"
            )
            raise InputError(cause, file=path, advice=f"Name it: --column {field}=HEADING.")
    if typo := next((name for name in names if name not in fields and _looks_like_hidden(name)), None):
        advice = "Rename it, or pass --column hidden=HEADING; otherwise these tasks would be shown to vendors."
        raise InputError(f'the column {quote(typo)} looks like "hidden"', file=path, advice=advice)
    return fields


def _looks_like_hidden(name: str) -> bool:
    return bool(closest(name, ["hidden"]) or re.search(r"hidden|hold.?out|held|secret|confidential", name, re.I))


def _with_decimal_points(targets: list[Any]) -> list[Any]:
    """A column in which some comma can only be a decimal one, as in `0,125`, has decimal commas throughout."""
    texts = [target for target in targets if isinstance(target, str)]
    if not any(as_number(text) != text for text in texts) or not all(_WITH_COMMA.fullmatch(text) for text in texts):
        return targets
    return [target.replace(".", "").replace(",", ".") if isinstance(target, str) else target for target in targets]


def _renamed(record: dict[str, Any], fields: dict[str, str], default_id: str, path: Path, place: str) -> dict[str, Any]:
    task: dict[str, Any] = {} if "id" in fields.values() else {"id": default_id}
    task |= {fields[name]: value for name, value in record.items() if name in fields and value not in ("", None)}
    options = sorted(
        (name for name in record if name not in fields and _OPTION_COLUMN.fullmatch(name)), key=str.casefold
    )
    if len(options) > 1 and "choices" not in task:
        task["choices"] = [record[name] for name in options if record[name] != ""]
        record = {name: value for name, value in record.items() if name not in options}
    if "context" in task and "input" in task:
        task["input"] = f"{task.pop('context')}\n\n{task['input']}"
    if others := {name: value for name, value in record.items() if name not in fields and value != ""}:
        own = task.get("metadata", {})
        task["metadata"] = (own if isinstance(own, dict) else {"metadata": own}) | others
    if isinstance(task.get("choices"), str):
        task["choices"] = [choice.strip() for choice in re.split(r"\n|\|", task["choices"])]
    if isinstance(task.get("hidden"), str) and task["hidden"].casefold() == "x":
        task["hidden"] = True
    for field in ("input", "target"):
        if isinstance(task.get(field), str) and _SPREADSHEET_ERROR.fullmatch(task[field]):
            raise InputError(
                f"the {field} is the formula error {task[field]}", file=path, place=place, advice="Repair the cell."
            )
    return task
