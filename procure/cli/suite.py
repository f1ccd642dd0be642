"""suite init, lock, verify and list."""

from pathlib import Path
from typing import Annotated

import typer

import procure
from procure.cli import options
from procure.cli.output import NO, note, say, show, show_json
from procure.contract.power import power_sentence
from procure.contract.wording import count, some

app = typer.Typer(help="Create, lock and verify benchmark suites.", no_args_is_help=True)


@app.command(epilog="Example: procure suite init suites/ours --tasks tasks.xlsx --column input=Question")
def init(
    folder: Annotated[Path, typer.Argument(help="The new suite's folder; its name becomes the suite's.")],
    tasks: Annotated[
        Path | None, typer.Option("--tasks", "--from", metavar="FILE", help="Your tasks: CSV, Excel or JSONL.")
    ] = None,
    column: options.Columns = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The workbook's sheet.")] = None,
    scorer: Annotated[str | None, typer.Option(metavar="NAME", help="Chosen from the targets if not given.")] = None,
    measures: Annotated[str | None, typer.Option(metavar="TEXT", help="What a score on this suite tells you.")] = None,
    not_measured: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What it does not. May be repeated.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Start a suite, from your own tasks or from two examples."""
    new = procure.init_suite(
        folder,
        tasks=tasks,
        columns=options.columns_from(column),
        sheet=sheet,
        scorer=scorer,
        measures=measures,
        not_measured=not_measured or (),
    )
    if as_json:
        return show_json(new.model_dump(mode="json"))
    say(
        f"Created {new.folder} with {count(new.tasks, 'task')} and the {new.scorer} scorer.",
        f"Next: {f'fill in {some(new.to_do)}' if new.to_do else 'review the settings'} in {folder / 'suite.yaml'},"
        f" then run: procure suite lock {folder}",
    )
    if new.not_sent:
        note(f"note: kept as metadata, and not shown to the model: {some(new.not_sent, 10)}.")
    return None


@app.command(epilog="Example: procure suite lock suites/ours")
def lock(suite: options.SuiteArgument, as_json: options.Json = False) -> None:
    """Fix a suite's tasks and settings under one digest."""
    status = procure.lock_suite(suite)
    show_json(status.model_dump(mode="json")) if as_json else say(*_described(status, "is locked"))
    for caution in status.cautions:
        note(f"warning: {caution}")


@app.command(epilog="Example: procure suite verify suites/ours")
def verify(suite: options.SuiteArgument, as_json: options.Json = False) -> None:
    """Check a suite against its lock, and name whatever has changed."""
    status = procure.verify_suite(suite)
    if as_json:
        show_json(status.model_dump(mode="json"))
    elif status.intact:
        say(*_described(status, "matches its lock"))
    else:
        say(f"The lock of {status.name} {status.version} is broken: {count(len(status.changes), 'change')}.")
        say(*(f"- {change.description}" for change in status.changes))
        say("Undo the changes, or give the suite a new version and lock it again.")
    raise typer.Exit(0 if status.intact else NO)


@app.command("list", epilog="Example: procure suite list")
def list_(as_json: options.Json = False) -> None:
    """List the suites under ./suites and the bundled ones."""
    from procure.reports.terminal import table

    suites = procure.list_suites()
    rows = [
        [
            s.name,
            s.version or "",
            "" if s.tasks is None else f"{s.tasks:,}",
            s.state,
            "bundled" if s.bundled else s.folder,
            s.about,
        ]
        for s in suites
    ]
    if as_json:
        show_json({"suites": [entry.model_dump(mode="json") for entry in suites]})
    else:
        show([table(["Suite", "Version", "Tasks", "State", "Where", "Measures"], rows, numeric=(2,))])


def _described(status: "procure.SuiteStatus", state: str) -> list[str]:
    hidden = f", {status.hidden_tasks:,} of them hidden" if status.hidden_tasks else ""
    return [
        f"{status.name} {status.version} {state}: {count(status.tasks, 'task')}{hidden}.",
        f"Digest: {status.digest}",
        f"Public digest: {status.public_digest}",
        power_sentence(status.tasks, status.clusters),
    ]
