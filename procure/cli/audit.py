"""audit."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import typer

import procure
from procure.cli import options
from procure.cli.output import NO, note, say, show_json
from procure.cli.run import BaseUrl, Budget, Concurrency, Prices, look_here_for
from procure.cli.run_progress import run_progress
from procure.contract.errors import InputError

app = typer.Typer()


@app.command(epilog="Example: procure audit bid.json --suite suites/ours --model openai/gpt-4o-mini --tasks 200")
def audit(
    model: Annotated[str, typer.Option(metavar="PROVIDER/MODEL", help="Where to reach the model that was offered.")],
    bid: Annotated[
        str | None, typer.Argument(metavar="FILE", help="A result file; in a tender, also a receipt or a vendor.")
    ] = None,
    suite: Annotated[
        str | None, typer.Option("--suite", metavar="SUITE", help="The locked suite; in a tender, its name.")
    ] = None,
    tender: options.Tender = None,
    tasks: Annotated[int, typer.Option(metavar="N", help="How many tasks to run again.")] = 100,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Repeats an earlier draw. Not in a tender.")] = None,
    base_url: BaseUrl = None,
    prices: Prices = None,
    budget: Budget = None,
    concurrency: Concurrency = 8,
    judge_base_url: Annotated[str | None, typer.Option(metavar="URL", help="The judge's address.")] = None,
    as_json: options.Json = False,
) -> None:
    """Run a random sample of a claim's tasks again, and test the claim against it."""
    if tender and seed is not None:
        raise InputError("a tender's audit draws its own seed", advice="Leave out --seed.")
    look_here_for(model)
    given: dict[str, Any] = {"model": model, "tasks": tasks, "base_url": base_url, "prices": prices, "budget": budget}
    given |= {"concurrency": concurrency, "judge_base_url": judge_base_url}
    with redirect_stdout(sys.stderr), run_progress() as given["progress"]:
        if tender:
            found = procure.Tender(tender).audit(bid, suite=suite, **given)
        elif bid and suite:
            found = procure.audit(bid, suite=suite, seed=seed, **given)
        else:
            raise InputError("there is nothing to audit", advice="Give a result file with --suite, or --tender.")
    if as_json:
        show_json(found.model_dump(mode="json"))
    else:
        say(
            found.statement,
            *(f"- {test.statement} (p = {test.p_value:.3g})" for done in found.rounds for test in done.tests),
            f"Seed: {found.seed}",
        )
    for text in found.notes:
        note(f"note: {text}")
    raise typer.Exit(0 if found.passed else NO)
