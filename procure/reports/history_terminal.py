"""Score and cost per success over time, for each model and suite."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from procure.contract.prices import LIST
from procure.contract.run_output import RunSummary
from procure.contract.wording import percent
from procure.reports.run_terminal import money
from procure.reports.terminal import indented, line, table

_HEADINGS = ["Started (UTC)", "Status", "Score", "Change", "Per success", "Cost", "Version"]


def history_screen(runs: Sequence[RunSummary]) -> Iterator[RenderableType]:
    groups: dict[str, list[RunSummary]] = defaultdict(list)
    for run in runs:
        vendor = "" if run.vendor == run.provider else f" ({run.vendor})"
        part = ", some tasks only" if run.subset else ""
        groups[f"{run.provider}/{run.model}{vendor} on {run.suite} {run.suite_version}{part}"].append(run)
    for position, (title, group) in enumerate(sorted(groups.items())):
        if position:
            yield line("")
        yield line(title, "bold")
        yield indented(table(_HEADINGS, list(_rows(group)), numeric=(2, 3, 4, 5)))


def _rows(runs: Sequence[RunSummary]) -> Iterator[list[str]]:
    last_scores: dict[str, float] = {}
    for run in runs:
        change, before = "", last_scores.get(run.suite_digest)
        if run.score is not None and not run.subset:
            change = "" if before is None else f"{(run.score - before) * 100:+.1f}"
            last_scores[run.suite_digest] = run.score
        listed = " (list)" if run.price_source == LIST and run.cost is not None else ""
        yield [
            f"{run.started:%Y-%m-%d %H:%M}",
            run.status if run.score is not None else f"{run.status.replace('_', ' ')} at {run.done:,}/{run.calls:,}",
            "" if run.score is None else percent(run.score),
            change,
            money(run.cost_per_success, run.currency) if run.successes else "",
            money(run.cost, run.currency) + listed if run.done else "",
            run.model_version or "",
        ]
