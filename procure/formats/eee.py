"""Every Eval Ever records, 0.0.1 to 0.3.0. The version does not fix the shape, so each fact is sought everywhere."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import ValidationError

from procure.contract.claim import Claim, Section
from procure.contract.errors import InputError
from procure.contract.fields import nested
from procure.contract.filed import FiledClaim
from procure.contract.finding import Concern
from procure.contract.validation import validate
from procure.contract.wording import quote
from procure.formats.base import Fields, Found, ResultFile, note
from procure.formats.credentials import without_secrets
from procure.formats.generation import settings_in
from procure.formats.loose import finite, first, is_aggregate, listed, mapping, mappings, moment, text, whole, words

if TYPE_CHECKING:
    from procure.formats.eee_samples import SampleRows

EXTRAS = "procure"
"""The key under which an export keeps, as JSON text, what the schema has no place for."""
_LEADERBOARD_TABLE = re.compile(r"leaderboard|results|contents", re.I)
FILE_CONCERNS = ("source_note", "source_conflict", "incomplete_run")
SECTIONS = ("model", "reporter", "benchmark", "harness", "prompt", "generation", "protocol", "scorer", "result")
Sections = dict[str, Any]


class _Name(NamedTuple):
    benchmark: str | None
    subset: str | None = None
    metric: str | None = None
    scorer: str | None = None


def read_record(record: dict[str, Any], file: ResultFile) -> Iterator[Found]:
    results = listed(record["evaluation_results"])
    rows = None
    concerns: tuple[Concern, ...] = ()
    if record.get("detailed_evaluation_results"):
        from procure.formats.eee_samples import read_samples_file

        rows, concerns = read_samples_file(record, file)
    reader = Record(record)
    parents = reader.parents()
    for index, result in enumerate(results):
        try:
            yield _filed(reader, index, result, parents[index], file, rows, concerns)
        except InputError as error:
            yield error


def _filed(
    record: "Record",
    index: int,
    result: Any,
    parent: int | None,
    file: ResultFile,
    rows: "SampleRows | None",
    concerns: tuple[Concern, ...],
) -> FiledClaim:
    place = _place(index)
    if not isinstance(result, dict):
        raise file.error("is not a result", "Ask for the record as it was written.", place)
    sections = record.sections(index)
    if doubt := _drop_false_bounds(sections["result"]):
        concerns = (*concerns, doubt)
    if rows or "detailed_evaluation_results_per_samples" in result:
        from procure.formats.eee_samples import samples_of

        sections["samples"] = samples_of(result, sections["result"].get("metric"), rows, record.results) or None
    claim = _claim(sections, file, place)
    filed = FiledClaim(
        claim=claim,
        source=file.source,
        place=place,
        part_of=None if parent is None else _place(parent),
        from_harness=record.from_harness,
        concerns=concerns,
    )
    extras = mapping(result, "score_details", "details").get(EXTRAS)
    return _with_extras(filed, json.loads(extras), index, file) if extras else filed


class Record:
    """One record, read as it stands: without its samples, and without an export's extras."""

    def __init__(self, record: dict[str, Any]) -> None:
        self._record = record
        self.results = [mapping(result) for result in listed(record["evaluation_results"])]
        source, library = mapping(record, "source_metadata"), mapping(record, "eval_library")
        origin = mapping(record, "evaluation_source")  # as the first drafts had it
        self.from_harness = source.get("source_type") == "evaluation_run"
        self._collection = text(first(source.get("source_name"), origin.get("evaluation_source_name")))
        harness = first(library.get("name"), self._collection if self.from_harness else None)
        self._by_inspect = "inspect" in str(harness).casefold()
        self._model = _model(mapping(record, "model_info"))
        self._reporter = {
            "organization": source.get("source_organization_name"),
            "relationship": source.get("evaluator_relationship"),
        }
        self._harness = {"name": harness, "version": library.get("version")}
        self._date = moment(record.get("evaluation_timestamp"))
        self._names = [self._name(result) for result in self.results]

    def sections(self, index: int) -> Sections:
        result, name = self.results[index], self._names[index]
        data, config = self._data(result), mapping(result, "metric_config")
        ids = {str(sample_id) for sample_id in listed(data.get("sample_ids"))}
        size = whole(data.get("samples_number"))
        split = data.get("hf_split")
        if split and not self.from_harness and _LEADERBOARD_TABLE.search(str(data.get("hf_repo"))):
            split = None
        sections: Sections = {
            "model": self._model,
            "reporter": self._reporter,
            "harness": self._harness,
            # Converters put either the dataset's size or the run's in samples_number. Only ids tell which.
            "benchmark": {
                "name": name.benchmark,
                "subset": name.subset,
                "split": split,
                "size": size if ids and size and len(ids) < size else None,
            },
            "result": _result(mapping(result, "score_details"), config, name, len(ids)),
        }
        if date := moment(result["evaluation_timestamp"]) if "evaluation_timestamp" in result else self._date:
            sections["run_date"] = date
        if name.scorer or "llm_scoring" in config:
            sections["scorer"] = {"name": name.scorer, "judge": _judge(mapping(config, "llm_scoring"))}
        if generation := mapping(result, "generation_config"):
            for section, values in nested(_set_up(generation)).items():
                sections[section] = sections.get(section, {}) | values
        return sections

    def parents(self) -> list[int | None]:
        """The format has no links. An overall row is told by its name: the dataset's own, or one such as `Average`."""
        wholes: dict[tuple[str | None, Any], int] = {}
        overall = None
        metrics = [mapping(result, "metric_config").get("metric_name") for result in self.results]
        keys = [(name.benchmark, text(metric)) for name, metric in zip(self._names, metrics, strict=True)]
        for index, name in enumerate(self._names):
            if name.subset is None:
                wholes.setdefault(keys[index], index)
        with_parts = {name.benchmark for name in self._names if name.subset}
        for index, result in enumerate(self.results):
            written = text(result.get("evaluation_name")) or ""
            if overall is None and _is_aggregate(written) and self._names[index].benchmark not in with_parts:
                overall = index
        return [
            wholes[key] if name.subset and key in wholes else None if overall in (None, index) else overall
            for index, (name, key) in enumerate(zip(self._names, keys, strict=True))
        ]

    def _data(self, result: dict[str, Any]) -> dict[str, Any]:
        return mapping(result.get("source_data") or self._record.get("source_data"))

    def _name(self, result: dict[str, Any]) -> _Name:
        written, dataset = text(result.get("evaluation_name")), text(self._data(result).get("dataset_name"))
        if self._by_inspect and dataset and written:
            scorer, colon, _ = str(result.get("evaluation_result_id")).rpartition(":")
            if colon or "evaluation_result_id" not in result:
                return _Name(dataset, scorer=scorer or written)
        return _named(written, dataset, self._collection)


_is_aggregate = lru_cache(maxsize=4096)(is_aggregate)


@lru_cache(maxsize=4096)
def _place(index: int) -> str:
    return f"evaluation_results[{index}]"


@lru_cache(maxsize=4096)
def _named(written: str | None, dataset: str | None, collection: str | None) -> _Name:
    """`evaluation_name` may be the benchmark, a part of it, or the benchmark and a metric."""
    if not written or is_aggregate(written):
        return _Name(first(dataset, collection, written))
    if first(dataset) is None or dataset is None:
        benchmark, _, metric = written.partition(" - ")
        return _Name(benchmark, metric=metric or None)
    own, last = words(written), words(dataset.rpartition("/")[2])
    same = f" {own}".endswith(f" {last}") or own.replace(" ", "") == last.replace(" ", "")
    return _Name(dataset, None if same else written)


def _model(info: dict[str, Any]) -> Fields:
    details = mapping(info, "additional_details")
    return {
        "name": first(info.get("id"), info.get("name")),
        "version": first(details.get("sha"), details.get("model_sha"), details.get("revision")),
        "provider": info.get("inference_platform"),
        "quantization": details.get("precision"),
        "scaffold": details.get("agent_scaffold"),
    }


def _result(details: dict[str, Any], config: dict[str, Any], name: _Name, ids: int) -> Fields:
    uncertainty = mapping(details, "uncertainty")
    metric = config.get("metric_name") or name.metric or config.get("evaluation_description") or config.get("metric_id")
    values = {
        "metric": metric,
        "score": details.get("score"),
        "unit": config.get("metric_unit"),
        "n": whole(uncertainty.get("num_samples")) or ids or _helm_count(mapping(details, "details")),
        "stderr": finite(mapping(uncertainty, "standard_error").get("value")),
        "minimum": finite(config.get("min_score")),
        "maximum": finite(config.get("max_score")),
    }
    return {key: value for key, value in values.items() if value is not None}


def _helm_count(details: dict[str, Any]) -> int | None:
    """Records scraped from HELM keep its `# eval` column, as an object or as JSON text."""
    for key, cell in details.items():
        if key.endswith("# eval") and (found := re.search(r"""["']score["']: ?["']?([\d.]+)""", str(cell))):
            return whole(found[1])
    return None


def _drop_false_bounds(result: Fields) -> Concern | None:
    """Converters gave every metric the range 0 to 1, so a score outside its range is no fault of the vendor's."""
    score, low, high = finite(result.get("score")), result.get("minimum"), result.get("maximum")
    if score is None or low is None or high is None or low <= score <= high or score == -1:
        return None
    del result["minimum"], result["maximum"]
    message = f"The record gives the range {quote(low)} to {quote(high)}, which its score is outside. It is not used."
    return note(message, "Ask for the metric's unit.", "result.maximum")


def _judge(scoring: dict[str, Any]) -> Fields | None:
    judges = [_model(mapping(judge, "model_info")) for judge in mappings(scoring.get("judges"))]
    if not scoring:
        return None
    names, versions = ([judge[key] for judge in judges] for key in ("name", "version"))
    return {
        "model": ", ".join(map(str, names)) if all(names) else None,
        "version": ", ".join(map(str, versions)) if all(versions) else None,
        "prompt": scoring.get("input_prompt"),
    }


def _set_up(config: dict[str, Any]) -> Fields:
    arguments, details = mapping(config, "generation_args"), mapping(config, "additional_details")
    free = {key: _decoded(value) for key, value in (config | details).items() if key != "generation_args"}
    subset = text(config.get("subset"))
    # Free-form text may hold several values, or prose. Only what reads as one value is a setting.
    fields = {path: value for path, value in settings_in(free).items() if _is_one_setting(path, value)}
    fields |= settings_in(arguments)
    fields |= {
        "benchmark.subset": None if subset == "all" else subset,
        "model.scaffold": text(free.get("agent_scaffold")),
        "prompt.template": arguments.get("prompt_template"),
        "prompt.few_shot": whole(first(*map(free.get, ("num_fewshot", "num_few_shot", "n_shot", "few_shot")))),
        "protocol.tools": mapping(arguments, "agentic_eval_config").get("available_tools"),
        "protocol.attempts": arguments.get("max_attempts"),
        "protocol.plan": without_secrets(arguments.get("eval_plan")) or None,
        "protocol.limits": without_secrets(arguments.get("eval_limits")) or None,
    }
    return {path: value for path, value in fields.items() if value is not None}


def _decoded(value: Any) -> Any:
    """From 0.2.1, details must be text, so converters write other values as JSON."""
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] in '["' else value
    except ValueError:
        return value


def _is_one_setting(path: str, value: Any) -> bool:
    if path == "generation.stop":
        return isinstance(value, list)
    return isinstance(value, str) if path == "generation.reasoning_effort" else finite(value) is not None


def _claim(sections: Sections, file: ResultFile, place: str) -> Claim:
    shared = {name: _shared(name, values) for name, values in sections.items() if name in _SECTION_TYPES}
    return validate(Claim, sections | shared, file=file.source.path, place=place)


_SECTION_TYPES: dict[str, Any] = {
    name: Claim.model_fields[name].annotation
    for name in ("model", "reporter", "benchmark", "harness", "prompt", "generation", "protocol")
}


def _shared(name: str, values: Fields) -> Section | Fields:
    """A collection repeats the same few sections, and sharing them halves both its time and its memory."""
    try:
        return _section(name, *values, *values.values())
    except (TypeError, ValidationError):  # unhashable, or wrong: validating the whole claim will say where
        return values


@lru_cache(maxsize=4096, typed=True)
def _section(name: str, *keys_then_values: Any) -> Section:
    half = len(keys_then_values) // 2
    values = dict(zip(keys_then_values[:half], keys_then_values[half:], strict=True))
    section: Section = _SECTION_TYPES[name].model_validate(values)
    return section


def _with_extras(filed: FiledClaim, extras: dict[str, Any], index: int, file: ResultFile) -> FiledClaim:
    """Extras never change the score, so every reader of the record sees the same one."""
    values = filed.claim.model_dump(mode="json", exclude={"samples"}, exclude_none=True)
    for path, value in mapping(extras, "claim").items():
        section, _, name = path.partition(".")
        if name and section in SECTIONS and path != "result.score":
            values.setdefault(section, {})[name] = value
        elif not name and section not in (*SECTIONS, "samples"):
            values[section] = value
    claim = validate(Claim, values, file=file.source.path, place=filed.place)
    concerns = (
        Concern(code, text(field), str(message), str(remedy), "warning" if mild and code == "incomplete_run" else None)
        for code, field, message, remedy, mild in listed(extras.get("concerns"))
        if code in FILE_CONCERNS
    )
    parent = whole(extras.get("part_of"))
    return replace(
        filed,
        claim=claim.model_copy(update={"samples": filed.claim.samples}),
        vendor=text(extras.get("vendor")),
        # An aggregate stands before its parts, so links cannot form a circle that hides every claim.
        part_of=_place(parent) if parent is not None and parent < index else None,
        from_harness=extras.get("from_harness") is True,
        concerns=(*filed.concerns, *concerns),
    )
