"""Works out which of a table's columns hold what."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import Literal

from procure.contract.errors import InputError
from procure.contract.fields import DOCUMENTS, claim_fields
from procure.contract.wording import quote, some, suggest
from procure.files.limits import MOST_RESULT_COLUMNS, MOST_TABLE_CELLS
from procure.files.tables import Row, Table
from procure.formats.base import NotResultsError
from procure.formats.loose import is_aggregate, words
from procure.formats.table_cells import is_blank, scores_in

MODEL, VERSION, BENCHMARK, SUBSET = "model.name", "model.version", "benchmark.name", "benchmark.subset"
METRIC, SCORE, N, STDERR, VENDOR = "result.metric", "result.score", "result.n", "result.stderr", "vendor"

# The first spelling is the short name that --column takes.
_HEADINGS = {
    MODEL: "model, model id, model name, model path, llm, system, models",
    VERSION: "version, model version, snapshot, model revision, model sha",
    BENCHMARK: "benchmark, benchmark name, dataset, dataset name, scenario, suite, eval, eval name, evaluation, test",
    SUBSET: "subset, subtask, subject",
    METRIC: "metric, metric name, measure",
    SCORE: "score, value, result, metric value, score value",
    N: "n, n total, num samples, n samples, samples, sample size, questions, num questions, items, n tasks",
    VENDOR: "vendor, bidder, supplier",
    "prompt.few_shot": "shots, few shot, fewshot, num fewshot, n shot, n shots, num shots, shot",
    "prompt.system": "system prompt",
    "prompt.template": "template, prompt template, prompt",
    "generation.temperature": "temperature, temp",
    "generation.max_tokens": "max tokens, max output tokens, max new tokens, max completion tokens, max gen toks",
    "harness.name": "harness",
    "scorer.name": "scorer",
    "scorer.judge.model": "judge, judge model, grader",
    "scorer.judge.version": "judge version",
    "scorer.judge.prompt": "judge prompt",
    "reporter.organization": "reporter, reported by, evaluator",
    "run_date": "date, run date, eval date, evaluation date, date run, test date",
    "run_status": "run status",
    "notes": "notes, note, comment, comments",
}
_ONLY_IN_FULL = ("name", "organization", "size", "base", "method", "minimum", "maximum", "plan")
_TASK = ("task", "task name", "tasks")
_OF_ONE_ANSWER = ("question id", "sample id", "doc id", "item id", "output", "response", "completion", "prediction")
_FIGURE = re.compile(r"\W{0,3}\d")
_SPREAD = re.compile(r"(.*?) ?\b(?:stderr|std err|std error|standard error|se|sem)")
_METRIC = re.compile(
    r"\b(?:acc|accuracy|em|exact match|f1|bleu|chrf|rouge\w*|pass ?\d+|pass rate|win ?rate|precision|recall|auc|wer|cer"
    r"|mae|rmse|mcc|perplexity|ppl|loss|success rate|resolved|correct|score)\b"
)
_METRIC_QUALIFIERS = re.compile(
    r"\b(?:mean|avg|average|best|macro|micro|norm|strict|discrete|length controlled|lc|top \d|test|val|overall|\w)\b"
)
_NOT_A_SCORE = re.compile(
    r"\b(?:size|params?|parameters|flops?|tokens?|price|cost|usd|eur|latency|speed|throughput|seconds|secs?|ms|time"
    r"|rank|ranking|position|year|date|votes|likes|downloads|context window|id|count|ci|std|sd|stdev|variance|lower"
    r"|upper|memory|vram|gb|compute|co2|co₂|epochs?|steps?|batch|runs?)\b|(?:^| )length$|^(?:n|num|number of|unnamed) "
    r"|^(?:no|index|row|context|length)$"
)
_WELL_KNOWN = re.compile(
    r"(?:mmlu|gsm ?8k|humaneval|gpqa|hellaswag|arc|math|mbpp|bbh|drop|swe bench|aime|ifeval|truthfulqa|winogrande)\b"
)
_ROWS_BEFORE_HEADER = 30
_ROWS_TO_JUDGE = 500


@dataclass
class Layout:
    header: Row
    rows: list[Row]
    fields: dict[str, int] = field(default_factory=dict)
    """The column of each field that holds for a whole row."""
    fallback_name: int | None = None
    """Names the model where its id is blank."""
    scores: dict[int, Literal["benchmark", "metric", "model", "score"]] = field(default_factory=dict)
    """Each column of scores, with what its heading names."""
    stderrs: dict[int, int] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)
    """Columns of numbers that are not read as scores."""

    def heading(self, column: int) -> str:
        return " ".join(self.header.cells[column].split()) if column < len(self.header.cells) else ""


def chosen_fields(columns: Mapping[str, str]) -> dict[str, str]:
    """`--column`, with each field as its dotted path."""
    known = _fields_by_heading() | {"stderr": STDERR, "result stderr": STDERR}
    for name in columns:
        if words(name) not in known and not name.startswith(DOCUMENTS):
            raise InputError(f"--column names the unknown field {quote(name)}", advice=suggest(name, known))
    return {known.get(words(name), name): heading for name, heading in columns.items()}


def layout_of(table: Table, chosen: Mapping[str, str], file: str) -> Layout:
    header = _header(table, chosen)
    if header is None:
        advice = "A table needs a row of headings, and below it a row for each model or result."
        raise NotResultsError("holds no table of results", file=file, advice=advice)
    rows = [row for row in table.rows if row.number > header.number and row.cells != header.cells]
    if len(header.cells) > MOST_RESULT_COLUMNS or len(header.cells) * len(rows) > MOST_TABLE_CELLS:
        limit = f"{MOST_RESULT_COLUMNS:,} columns or {MOST_TABLE_CELLS:,} cells"
        raise InputError(f"has more than the limit of {limit}", file=file, advice="Split it.")
    return _Columns(Layout(header, rows), chosen, file, table.place(header)).arranged()


def _header(table: Table, chosen: Mapping[str, str]) -> Row | None:
    """The widest of the early rows that hold headings, counting known ones first. Rows above it are titles."""
    known = _fields_by_heading().keys() | {"name", *_TASK} | set(map(words, chosen.values()))
    candidates = []
    for row in table.rows[: min(_ROWS_BEFORE_HEADER, len(table.rows) - 1)]:
        filled = [cell for cell in row.cells if cell.strip()]
        numbers = sum(bool(scores_in(cell)) for cell in filled)
        if len(row.cells) > 1 and numbers * 2 < len(filled):
            candidates.append(row)
        if numbers and len(row.cells) > 2 and candidates and len(row.cells) >= len(candidates[-1].cells):
            break
    return max(
        candidates,
        key=lambda row: (sum(words(cell) in known for cell in row.cells), sum(map(bool, row.cells))),
        default=None,
    )


class _Columns:
    def __init__(self, layout: Layout, chosen: Mapping[str, str], file: str, place: str) -> None:
        self._layout, self._chosen, self._file, self._place = layout, chosen, file, place
        self._names = [words(cell) for cell in layout.header.cells]
        self._free = dict.fromkeys(range(len(self._names)))

    def arranged(self) -> Layout:
        layout, chosen = self._layout, self._chosen
        named_scores = self._take_scores(chosen[SCORE]) if SCORE in chosen else []
        layout.fields = {path: self._take(heading) for path, heading in chosen.items() if path != SCORE}
        spreads = [column for column in self._free if _SPREAD.fullmatch(self._names[column])]
        self._by_heading()
        numeric = [column for column in self._free if column not in spreads and self._is_numeric(column)]
        self._by_position(numeric)
        plain = [layout.fields.pop(SCORE)] if SCORE in layout.fields else []
        likely = [column for column in numeric if self._names[column] and not _NOT_A_SCORE.search(self._names[column])]
        scores = named_scores or (plain if plain and BENCHMARK in layout.fields else sorted(plain + likely))
        self._require_results(scores)
        unread = [column for column in self._free if column not in (*scores, *spreads, *layout.fields.values())]
        layout.ignored = [
            layout.heading(column) for column in unread if self._names[column] and self._has_figures(column)
        ]
        layout.scores = {column: "score" if column in plain else self._kind(column) for column in scores}
        if "benchmark" in layout.scores.values():  # beside benchmarks, "Overall score" is their whole and not a metric
            layout.scores |= {column: "benchmark" for column in scores if is_aggregate(self._names[column])}
        layout.stderrs = self._stderrs([layout.fields.pop(STDERR)] if STDERR in layout.fields else spreads, scores)
        if list(layout.scores.values()).count("benchmark") > 1 and N in layout.fields and N not in chosen:
            layout.ignored.append(layout.heading(layout.fields.pop(N)))  # it cannot be the n of every benchmark
        return layout

    def _by_heading(self) -> None:
        fields, found = self._layout.fields, defaultdict(list)
        for column in self._free:
            heading = self._layout.heading(column)
            path = heading if heading.startswith(DOCUMENTS) else _fields_by_heading().get(self._names[column])
            holds_scores = path in (BENCHMARK, SUBSET, METRIC) and self._is_numeric(column)  # as under "Test"
            if path and path not in self._chosen and not holds_scores:
                found[path].append(column)
        for path, columns in found.items():
            if path == MODEL and len({self._names[column] for column in columns}) == len(columns) == 2:
                columns.sort(key=lambda column: self._names[column] not in ("model id", "model path"))
                self._layout.fallback_name = columns.pop()
            if len(columns) > 1:
                headings = some(quote(self._layout.heading(column)) for column in columns)
                advice = f"Name one with --column {path}=HEADING, or rename the other."
                raise InputError(
                    f"{headings} could each hold {path}", file=self._file, place=self._place, advice=advice
                )
            fields[path] = columns[0]
            del self._free[columns[0]]
        for column in [column for column in self._free if self._names[column] in _TASK][:1]:
            fields.setdefault(SUBSET if BENCHMARK in fields else BENCHMARK, column)
            del self._free[column]

    def _by_position(self, numeric: list[int]) -> None:
        """The model's column may have a vague heading or none, or hold the benchmarks of a table turned over."""
        layout, fields = self._layout, self._layout.fields
        vague = [column for column in self._free if self._names[column] in ("name", "") and column not in numeric]
        vague = [column for column in vague if self._cells(column)]
        if MODEL in fields:
            return
        if VERSION in fields and self._names[fields[VERSION]] == "version" and not vague:
            del fields[VERSION]  # with no model beside it, it is the benchmark's
        if VERSION in fields and all(re.search(r"[^\W\d_]{2}", cell) for cell in self._cells(fields[VERSION])):
            fields[MODEL] = fields[VERSION]  # it holds whole ids, such as model-a-2026-01-31
            layout.fallback_name = vague[0] if vague else None
        elif vague:
            names = self._cells(vague[0])
            turned = sum(bool(_WELL_KNOWN.match(words(name))) for name in names) * 3 >= len(names)
            fields[BENCHMARK if turned and BENCHMARK not in fields else MODEL] = vague[0]

    def _kind(self, column: int) -> Literal["benchmark", "metric", "model", "score"]:
        fields, name = self._layout.fields, self._names[column]
        is_metric = bool(_METRIC.search(name)) and not _METRIC_QUALIFIERS.sub("", _METRIC.sub("", name)).strip()
        if _fields_by_heading().get(name) == SCORE or (METRIC in fields and BENCHMARK in fields and MODEL in fields):
            return "score"
        if BENCHMARK in fields:
            return "metric" if MODEL in fields or is_metric else "model"
        return "metric" if is_metric else "benchmark"

    def _stderrs(self, spreads: list[int], scores: list[int]) -> dict[int, int]:
        """Each goes with the score that its heading names, else the only score, else the one just before it."""
        paired = {}
        for spread in spreads:
            found = _SPREAD.fullmatch(self._names[spread])
            named = [column for column in scores if found and self._names[column] == found[1]]
            only = scores if len(scores) == len(spreads) == 1 else []
            for column in (named or only or [column for column in scores if column == spread - 1])[:1]:
                paired[column] = spread
        return paired

    def _require_results(self, scores: list[int]) -> None:
        headings = some((quote(cell) for cell in self._layout.header.cells), 8)
        per_answer = [column for column in self._free if self._is_of_one_answer(column)]
        if per_answer and SCORE not in self._chosen:
            cause = f"has a row for each answer, to judge by its column {quote(self._layout.heading(per_answer[0]))}"
            advice = "Ask for answers as a submission's samples. If each row is a result, say --column score=HEADING."
        elif not scores:
            cause, advice = f"has no column of scores among {headings}", "Name it: --column score=HEADING."
        elif not {MODEL, BENCHMARK, VENDOR} & self._layout.fields.keys():
            cause = f"has no column of models or benchmarks among {headings}"
            advice = "Name it: --column model=HEADING, or --column benchmark=HEADING."
        else:
            return
        raise NotResultsError(cause, file=self._file, place=self._place, advice=advice)

    def _take_scores(self, headings: str) -> list[int]:
        several = "," in headings and words(headings) not in self._names
        return [self._take(heading) for heading in (headings.split(",") if several else [headings])]

    def _take(self, heading: str) -> int:
        exact = [column for column in self._free if self._layout.heading(column) == heading.strip()]
        columns = exact or [column for column in self._free if self._names[column] == words(heading)]
        if len(columns) > 1:
            cause = f"two columns are headed {quote(heading)}"
            raise InputError(cause, file=self._file, place=self._place, advice="Rename one.")
        if not columns:
            advice = suggest(heading, [self._layout.heading(column) for column in self._free])
            raise NotResultsError(f"has no column {quote(heading)}", file=self._file, place=self._place, advice=advice)
        del self._free[columns[0]]
        return columns[0]

    def _cells(self, column: int) -> list[str]:
        cells = (row.cells[column] for row in self._layout.rows if column < len(row.cells))
        return list(islice((cell for cell in cells if cell and not is_blank(cell)), _ROWS_TO_JUDGE))

    def _is_of_one_answer(self, column: int) -> bool:
        name = self._names[column]
        return name in _OF_ONE_ANSWER and (name.endswith(" id") or not self._has_figures(column))

    def _has_figures(self, column: int) -> bool:
        cells = self._cells(column)
        return bool(cells) and sum(bool(_FIGURE.match(cell)) for cell in cells) * 2 >= len(cells)

    def _is_numeric(self, column: int) -> bool:
        cells = self._cells(column)
        return bool(cells) and sum(bool(scores_in(cell)) for cell in cells) * 2 >= len(cells)


@cache
def _fields_by_heading() -> dict[str, str]:
    """A field goes by its dotted path, by its last part where no other field has that, and by its common names."""
    paths = [path for path in claim_fields() if path != STDERR]
    last = Counter(path.rpartition(".")[2] for path in paths if not path.startswith("prices."))
    short = {
        words(name): path
        for path in paths
        if last[name := path.rpartition(".")[2]] == 1 and name not in _ONLY_IN_FULL and not path.startswith("prices.")
    }
    common = {name: path for path, names in _HEADINGS.items() for name in names.split(", ")}
    return short | {words(path): path for path in paths} | common
