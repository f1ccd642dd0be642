"""Writes a check to the files that pipelines and vendors get."""

import os
from pathlib import Path

from procure.contract.checked import CheckReport
from procure.contract.errors import InputError
from procure.files.documents import read_document
from procure.files.writing import write_file
from procure.reports.check_files import to_junit, to_markdown
from procure.reports.request_form import owing, request_json, request_yaml

Destination = str | os.PathLike[str]


def write_junit(report: CheckReport, path: Destination) -> None:
    write_file(_not_data(report, path), to_junit(report))


def write_markdown(report: CheckReport, path: Destination) -> None:
    write_file(_not_data(report, path), to_markdown(report))


def write_request(report: CheckReport, path: Destination) -> list[str]:
    """Writes the form of what is still owed: YAML, or JSON if the name ends so. Returns the vendors that it covers."""
    path = _not_a_source(report, path)
    if path.suffix.lower() in (".xlsx", ".csv", ".pdf", ".docx"):
        raise InputError("a request form is YAML or JSON", file=path, advice="End its name in .yaml or .json.")
    if path.is_file() and path.stat().st_size and not _is_blank_form(path):
        raise InputError(
            "already holds answers, or something else", file=path, advice="Choose another name for the form."
        )
    write_file(path, request_json(report) if path.suffix.lower() == ".json" else request_yaml(report))
    return list(dict.fromkeys(checked.vendor or checked.filed.source.path for checked in owing(report)))


def _not_data(report: CheckReport, destination: Destination) -> Path:
    path = _not_a_source(report, destination)
    if path.is_file() and path.suffix.lower() in (".lock", ".yaml", ".yml", ".json", ".jsonl", ".csv", ".xlsx"):
        raise InputError("is a data file, and would be lost", file=path, advice="Choose another name for the output.")
    return path


def _not_a_source(report: CheckReport, destination: Destination) -> Path:
    path = Path(destination)
    sources = {checked.filed.source.path for checked in report.claims} | {error.file or "" for error in report.errors}
    if path.is_file() and any(
        Path(source).name == path.name and Path(source).resolve() == path.resolve() for source in sources
    ):
        raise InputError("is one of the files being checked", file=path, advice="Choose another name for the output.")
    return path


def _is_blank_form(path: Path) -> bool:
    try:
        form = read_document(path)
        values = [value for part in (form, *form["claims"]) for value in (part.get("fields") or {}).values()]
    except (InputError, KeyError, TypeError, AttributeError):
        return False
    return form.get("format") == "procure.declaration/1" and all(value is None for value in values)
