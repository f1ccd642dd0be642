"""run and judge: the commands that call providers."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from procure.cli import history, keys, options
from procure.cli.output import NO, note, say, show_json
from procure.cli.run_progress import run_progress
from procure.contract.errors import InputError

if TYPE_CHECKING:
    from pydantic import BaseModel

    from procure.workflows.run import RunOptions

app = typer.Typer()
app.add_typer(history.app)
app.add_typer(keys.app, name="keys")

BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="The API's address, as the provider's SDK takes it.")]
Prices = Annotated[Path | None, typer.Option(metavar="FILE", help="Prices in YAML or JSON; list prices if not given.")]
Budget = Annotated[str | None, typer.Option(metavar="AMOUNT", help="Stop before the whole run can cost more.")]
Concurrency = Annotated[int, typer.Option(metavar="N", help="The most calls at once.")]
Retries = Annotated[int, typer.Option(metavar="N", help="Retries of a call that fails in passing.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="How long to wait for one reply.")]


@app.command(epilog='Example: procure run ticket-routing --model openai/gpt-4o-mini -o ours.json --reporter "Our team"')
def run(
    suite: options.SuiteArgument,
    model: Annotated[
        str,
        typer.Option(
            metavar="PROVIDER/MODEL",
            help="openai, openai-responses, azure, anthropic, gemini, bedrock or openai-compatible, and the model; "
            "or python/MODULE:FUNCTION.",
        ),
    ],
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where to write.")] = None,
    base_url: BaseUrl = None,
    prices: Prices = None,
    budget: Budget = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Estimate the cost, and send nothing.")] = False,
    reporter: Annotated[str | None, typer.Option(metavar="NAME", help="Your organisation; strict needs it.")] = None,
    relationship: Annotated[
        str | None, typer.Option(metavar="KIND", help="To the model's maker; third_party if not given.")
    ] = None,
    vendor: Annotated[str | None, typer.Option(metavar="NAME", help="The provider if not given.")] = None,
    model_version: Annotated[str | None, typer.Option(metavar="TEXT", help="The served model if not given.")] = None,
    concurrency: Concurrency = 8,
    retries: Retries = 8,
    timeout: Timeout = 600,
    judge_base_url: Annotated[str | None, typer.Option(metavar="URL", help="The judge's address.")] = None,
    judge_prices: Annotated[Path | None, typer.Option(metavar="FILE", help="The judge's prices.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start a new run, even if one could be continued.")] = False,
    as_json: options.Json = False,
) -> None:
    """Measure a model on a locked suite yourself. The same command resumes an unfinished run."""
    from procure.contract.run_output import RunStoppedError
    from procure.reports.run_terminal import estimate_lines, run_lines
    from procure.workflows import run as workflow

    if output is None and not dry_run:
        raise InputError("there is nowhere to write the results", advice="Give -o FILE, or --dry-run.")
    look_here_for(model)
    given: RunOptions = {"output": output, "base_url": base_url, "prices": prices, "budget": budget, "fresh": fresh}
    given |= {"reporter": reporter, "relationship": relationship, "vendor": vendor, "model_version": model_version}
    given |= {"concurrency": concurrency, "retries": retries, "timeout": timeout}
    given |= {"judge_base_url": judge_base_url, "judge_prices": judge_prices}
    if dry_run:
        estimate = workflow.estimate_run(suite, model, **given)
        _tell(estimate, estimate_lines(estimate), estimate.notes, None, as_json)
        return
    if fresh:
        note("note: --fresh starts anew each time, so leave it out to resume this run.")
    # What a function prints must not mix with the results.
    with _resumable(), redirect_stdout(sys.stderr), run_progress() as given["progress"]:
        try:
            summary = workflow.run(suite, model, **given).summary
        except RunStoppedError as error:
            summary = error.result.summary
    notes = list(summary.notes)
    if summary.failed_in_transit and summary.status == "complete":
        notes.append(f"Errors in transit: {summary.failed_in_transit:,}. The same command asks those again.")
    _tell(summary, run_lines(summary) if summary.done else (), notes, summary.reason, as_json)


@app.command(epilog="Example: procure judge vendor_results.json --suite suites/ours")
def judge(
    files: options.ResultFiles,
    suite: Annotated[str, typer.Option("--suite", metavar="SUITE", help="A locked suite that has a judge.")],
    base_url: BaseUrl = None,
    prices: Prices = None,
    budget: Budget = None,
    concurrency: Concurrency = 8,
    retries: Retries = 8,
    timeout: Timeout = 600,
    regrade: Annotated[
        bool, typer.Option("--regrade", help="Ask again where the call failed, or another model answered.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Grade vendors' outputs with the suite's judge, and store the verdicts for check and compare."""
    from procure.reports.run_terminal import judge_lines
    from procure.workflows import judge as workflow

    with _resumable(), run_progress() as progress:
        report = workflow.judge(
            files,
            suite=suite,
            base_url=base_url,
            prices=prices,
            budget=budget,
            concurrency=concurrency,
            retries=retries,
            timeout=timeout,
            regrade=regrade,
            progress=progress,
        )
    _tell(report, judge_lines(report), report.notes, report.reason, as_json)


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        note("Interrupted. The answers so far are kept, and the same command resumes.")
        raise typer.Exit(NO) from None


def _tell(report: "BaseModel", lines: Iterable[str], notes: Iterable[str], reason: str | None, as_json: bool) -> None:
    show_json(report.model_dump(mode="json")) if as_json else say(*lines)
    sys.stdout.flush()
    for text in notes:
        note(f"note: {text}")
    if reason:
        note(f"stopped: {reason}")
        raise typer.Exit(NO)


def look_here_for(model: str) -> None:
    if model.casefold().startswith("python/"):
        sys.path.insert(0, "")  # as `python -m` does, so that a module in this folder is found
