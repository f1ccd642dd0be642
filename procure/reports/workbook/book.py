"""The workbook's reported sheets."""

import io
from collections.abc import Iterator
from decimal import Decimal

from openpyxl import Workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import AxDataSource, StrRef

from procure.contract.cover import Cover
from procure.contract.decision import Candidate, Decision, SuiteResult
from procure.contract.wording import field_name, file_name
from procure.reports import decision_view as view
from procure.reports.method_text import GLOSSARY, METHOD
from procure.reports.notes import note_for
from procure.reports.text import fitted
from procure.reports.workbook.sheet import COUNT, INK, MONEY, P_VALUE, PERCENT, POINTS, Column, Sheet
from procure.reports.workbook.what_if import fill_what_if

_BID, _SUITE = Column("Bid", 28), Column("Suite", 18)
_INTERVAL = (Column("95% low", 12, PERCENT), Column("95% high", 12, PERCENT))
_RANKS = (Column("Best rank", 11, "0"), Column("Worst rank", 11, "0"))
_SHORT_NAMES = 13
_NOTHING = (None, None)


def render_workbook(decision: Decision, cover: Cover) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.title, book.properties.creator = fitted(cover.title, 200), fitted(cover.buyer or "procure", 200)
    _summary(Sheet(book, "Summary", cover), decision, cover)
    for name, fill in (
        ("Bids", _bids),
        ("Findings", _findings),
        ("Disclosure", _disclosure),
        ("Tasks", _tasks),
        ("Costs", _costs),
    ):
        fill(Sheet(book, name, cover), decision)
    _method(Sheet(book, "Method", cover), decision, cover)
    fill_what_if(Sheet(book, "What-if", cover), decision)
    for name, fill, wanted in (
        ("Timeline", _timeline, decision.tender is not None),
        ("Spend", _spend, True),
        ("Slices", _slices, any(result.slices for _, _, result in _results(decision))),
        ("Pairs", _pairs, bool(decision.pairs)),
        ("Points", _points, bool(decision.award.weights)),
    ):
        if wanted:
            fill(Sheet(book, name, cover), decision)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _summary(sheet: Sheet, decision: Decision, cover: Cover) -> None:
    recommendation = decision.recommendation
    columns = [
        _BID,
        Column("Result", 16),
        Column("Score", 10, PERCENT),
        *_INTERVAL,
        *_RANKS,
        Column("Cost per success", 13, MONEY),
    ]
    columns += [
        Column("Currency", 9),
        Column("Score is", 13),
        Column("Cost is", 10),
        Column("Why", 60),
        Column("In charts", 20),
    ]
    sheet.set_widths(column.width for column in columns)
    sheet.cells.sheet_view.showGridLines = False
    sheet.title(cover.title, 15)
    sheet.cells.freeze_panes = f"A{sheet.row}"
    signed = cover.seal and f"{cover.seal.signer}, {cover.seal.signed_at:%Y-%m-%d %H:%M} UTC"
    facts = [
        ("Buyer", cover.buyer),
        ("Scope", view.scope(decision)),
        ("Recommendation", recommendation.reason),
        ("Confidence", recommendation.confidence),
    ]
    facts += [
        ("Rule", decision.rule),
        *(("Bear in mind", caveat) for caveat in view.cautions(decision)),
        ("Decider", cover.decider),
        *view.ruling_facts(decision),
        ("Signed by", signed or None),
    ]
    for label, words in facts:
        if words:
            sheet.paragraph(label, words, len(columns))
    sheet.skip()
    rows = sheet.table(
        columns,
        (
            (
                bid.label,
                view.status(bid, decision),
                (overall := bid.overall).score,
                *(overall.interval or _NOTHING),
                *(overall.rank_range or _NOTHING),
                overall.cost_per_success,
                overall.currency,
                view.evidence(overall),
                view.EVIDENCE[overall.cost_evidence],
                bid.outcome,
                fitted(bid.label, 18),
            )
            for bid in decision.candidates
        ),
    )
    if shown := rows[: len(view.comparable(decision))]:
        _bar_chart(sheet, "Tasks passed", 3, shown, "A", "0%")
        if all(bid.overall.currency in (None, decision.currency) for bid in view.comparable(decision)):
            _bar_chart(sheet, "Cost per successful task", 8, shown, "H", "General")


def _bar_chart(sheet: Sheet, title: str, column: int, rows: range, anchor: str, number_format: str) -> None:
    chart = BarChart(barDir="bar", gapWidth=60)
    chart.add_data(Reference(sheet.cells, column, rows[0], column, rows[-1]))
    names = Reference(sheet.cells, _SHORT_NAMES, rows[0], _SHORT_NAMES, rows[-1])
    chart.series[0].cat = AxDataSource(strRef=StrRef(f=str(names)))
    chart.title, chart.legend, chart.height, chart.width = title, None, 5 + 0.55 * len(rows), 16
    if chart.title:
        chart.title.overlay = False
    chart.x_axis.scaling.orientation, chart.y_axis.scaling.min, chart.y_axis.crosses = "maxMin", 0, "max"
    chart.y_axis.number_format = number_format
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.series[0].graphicalProperties.solidFill = INK
    sheet.cells.add_chart(chart, f"{anchor}{sheet.row}")


def _results(decision: Decision) -> Iterator[tuple[Candidate, str, SuiteResult]]:
    return ((bid, name, result) for bid in decision.candidates for name, result in bid.suites.items())


def _bids(sheet: Sheet, decision: Decision) -> None:
    columns = [
        _BID,
        _SUITE,
        Column("Model", 24),
        Column("Verdict", 16),
        Column("Tasks", 11, COUNT),
        Column("Repeats", 13, "0"),
        Column("Successes", 15, COUNT),
    ]
    columns += [
        Column("Score", 10, PERCENT),
        *_INTERVAL,
        *_RANKS,
        Column("Score is", 13),
        Column("Latency p50 (ms)", 14, COUNT),
        Column("Latency p95 (ms)", 14, COUNT),
    ]
    columns += [Column(f"{name.capitalize()} rate", 15, PERCENT) for name in view.RATES]
    rows = (
        (
            bid.label,
            name,
            bid.model,
            bid.verdict.replace("_", "-"),
            r.n,
            r.repeats,
            r.successes,
            r.score,
            *(r.interval or _NOTHING),
            *(r.rank_range or _NOTHING),
            view.evidence(r),
            r.operations.latency_p50_ms,
            r.operations.latency_p95_ms,
            *(getattr(r.operations, f"{rate}_rate") for rate in view.RATES),
        )
        for bid, name, r in _results(decision)
    )
    sheet.table(columns, rows, main=True)


def _slices(sheet: Sheet, decision: Decision) -> None:
    rows = (
        (bid.label, name, part.name, part.n, part.score, *part.interval)
        for bid, name, r in _results(decision)
        for part in r.slices
    )
    sheet.table(
        [_BID, _SUITE, Column("Slice", 24), Column("Tasks", 11, COUNT), Column("Score", 11, PERCENT), *_INTERVAL],
        rows,
        main=True,
    )


def _pairs(sheet: Sheet, decision: Decision) -> None:
    rows = (
        (
            p.a,
            p.b,
            p.suite or "combined",
            "yes" if p.separated else "no",
            p.test,
            p.difference,
            *p.interval,
            p.p_value,
            p.p_adjusted,
        )
        for p in (*decision.pairs, *decision.overall_pairs)
    )
    columns = [
        _BID,
        Column("Against", 28),
        _SUITE,
        Column("Separated"),
        Column("Test"),
        Column("Gap", 11, PERCENT),
        *_INTERVAL,
    ]
    sheet.table([*columns, Column("p", 12, P_VALUE), Column("p, corrected", 14, P_VALUE)], rows, main=True)


def _points(sheet: Sheet, decision: Decision) -> None:
    rows = ((bid.label, bid.points.total, *bid.points.parts.values()) for bid in decision.candidates if bid.points)
    sheet.table(
        [_BID, *(Column(name.capitalize(), 14, POINTS) for name in ("total", *decision.award.weights))], rows, main=True
    )


def _timeline(sheet: Sheet, decision: Decision) -> None:
    events = decision.tender.timeline if decision.tender else ()
    rows = (
        (e.id, e.time.replace(tzinfo=None), e.kind.replace("_", " "), e.vendor, e.summary, " ".join(e.flags), e.hash)
        for e in events
    )
    columns = [
        Column("Receipt", 12),
        Column("Time (UTC)", 20, "yyyy-mm-dd hh:mm:ss"),
        Column("Kind"),
        Column("Vendor", 24),
    ]
    sheet.table([*columns, Column("What happened", 80), Column("Flags", 36), Column("Hash", 76)], rows, main=True)


def _findings(sheet: Sheet, decision: Decision) -> None:
    rows: list[tuple[object, ...]] = []
    for bid in decision.candidates:
        rows += [(bid.label, f.severity, f.code, f.field, f.message, f.remedy) for f in bid.findings]
        rows += [
            (bid.label, "gate met" if gate.passed else "gate missed", gate.name, None, gate.detail, None)
            for gate in bid.gates
        ]
        rows += [
            (
                bid.label,
                "set aside",
                None,
                None,
                f"{file_name(other.source.path)}, {other.source.place}: {other.reason}",
                None,
            )
            for other in bid.set_aside
        ]
    sheet.table(
        [
            _BID,
            Column("Severity", 12),
            Column("Code", 23),
            Column("Field", 28),
            Column("Finding", 70),
            Column("Remedy", 55),
        ],
        rows,
        main=True,
    )


def _disclosure(sheet: Sheet, decision: Decision) -> None:
    rows = []
    for suite in decision.suites:
        grids = [bid.suites[suite.name].disclosure if suite.name in bid.suites else {} for bid in decision.candidates]
        for path in dict.fromkeys(path for grid in grids for path in grid):
            states = (grid.get(path, "no result").replace("_", " ") for grid in grids)
            rows.append((field_name(path), suite.name, "yes" if path in decision.policy.require else "no", *states))
    sheet.table(
        [Column("Fact", 23), _SUITE, Column("Required", 11), *(Column(bid.label, 16) for bid in decision.candidates)],
        rows,
        main=True,
    )


def _tasks(sheet: Sheet, decision: Decision) -> None:
    """Ids and marks only: no task's text or answer. A mark is the number of repeats that passed."""
    rows = (
        (
            task_id,
            suite.name,
            table.slices[n],
            table.clusters[n],
            "yes" if table.hidden[n] else "no",
            *(table.passes[bid.label][n] if bid.label in table.passes else None for bid in decision.candidates),
        )
        for suite in decision.suites
        for table in [suite.task_table]
        for n, task_id in enumerate(table.ids)
    )
    columns = [Column("Task", 20), _SUITE, Column("Slice", 23), Column("Cluster", 16), Column("Hidden", 10)]
    sheet.table([*columns, *(Column(bid.label, 16, "0") for bid in decision.candidates)], rows, main=True)


def _costs(sheet: Sheet, decision: Decision) -> None:
    amounts = ("Total cost", "Per task", "Per success", "95% low", "95% high")
    columns = [
        _BID,
        _SUITE,
        Column("Currency", 10),
        *(Column(name, 15, MONEY) for name in amounts),
        Column("Cost is", 10),
        Column("Unmetered calls", 15, COUNT),
    ]
    columns += [
        Column("Priced in", 9),
        Column("Input price per million", 12, "General"),
        Column("Output price per million", 12, "General"),
        Column("Note", 50),
    ]
    rows = (
        (
            bid.label,
            name,
            r.currency,
            r.total_cost,
            r.cost_per_task,
            r.cost_per_success,
            *(r.cost_per_success_interval or _NOTHING),
            view.EVIDENCE[r.cost_evidence],
            r.unmetered_calls,
            *_prices(r),
            r.cost_note,
        )
        for bid, name, r in _results(decision)
    )
    sheet.table(columns, rows, main=True)


def _spend(sheet: Sheet, decision: Decision) -> None:
    """All suites together."""
    amounts = ("Per task", "Per task with repairs", "Projected spend", "Projected with repairs", "Cost to replicate")
    overall = [
        (
            bid.label,
            decision.award.volume,
            (o := bid.overall).currency or (bid.replication and bid.replication.currency),
            o.cost_per_task,
            o.cost_with_failures,
            o.projected_spend,
            o.projected_spend_with_failures,
            bid.replication and bid.replication.cost,
            {True: "yes", False: "no", None: None}[o.on_frontier],
        )
        for bid in decision.candidates
    ]
    sheet.table(
        [
            _BID,
            Column("Volume", 12, COUNT),
            Column("Currency", 10),
            *(Column(name, 15, MONEY) for name in amounts),
            Column("On the frontier", 10),
        ],
        overall,
        main=True,
    )


def _prices(result: SuiteResult) -> tuple[str | None, Decimal | None, Decimal | None]:
    prices = result.claim.prices
    return (prices.currency, prices.input, prices.output) if prices else (None, None, None)


def _method(sheet: Sheet, decision: Decision, cover: Cover) -> None:
    rows = [("Rule", "Award rule", decision.rule), *(("Method", *entry) for entry in METHOD)]
    rows += [
        ("Sensitivity", "", statement)
        for statement in (decision.sensitivity.statements if decision.sensitivity else ())
    ]
    rows += [(f"Suite {suite.name}", *fact) for suite in decision.suites for fact in view.suite_facts(suite, decision)]
    suites = {suite.name: suite for suite in decision.suites}
    rows += [
        (f"Note on {bid.label}", *fact)
        for bid, name, result in _results(decision)
        for fact in note_for(result, suites[name])
    ]
    rows += [("Glossary", *entry) for entry in GLOSSARY]
    rows += [(f"Digest of {item.kind}", item.name, item.digest) for item in decision.inputs]
    rows += [("Digest of output", *entry) for entry in cover.digests]
    sheet.table([Column("Section", 26), Column("Topic", 26), Column("Text", 120)], rows, main=True)
