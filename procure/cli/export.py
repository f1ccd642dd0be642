"""Commands that write, or start from, the formats of other tools."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from procure.cli import options
from procure.cli.output import BAD_INPUT, NO, note, say, show_json
from procure.contract.wording import count, some

if TYPE_CHECKING:
    from procure.workflows.export import Export

app = typer.Typer()
suite_app = typer.Typer()

Folder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
_MOST_LISTED = 20


@app.command(epilog="Example: procure export vendor_results.json --to eee -o records")
def export(
    files: options.ResultFiles,
    to: Annotated[Literal["eee", "hf"], typer.Option(help="Every Eval Ever 0.3.0, or Hugging Face .eval_results.")],
    output: Folder,
    dataset: Annotated[str | None, typer.Option(metavar="OWNER/NAME", help="For hf: the Hub's dataset.")] = None,
    task: Annotated[str | None, typer.Option(metavar="ID", help="For hf: the task in its eval.yaml.")] = None,
    column: options.Columns = None,
    as_json: options.Json = False,
) -> None:
    """Write results in another tool's format."""
    from procure.workflows.export import export

    done = export(files, output, to=to, dataset=dataset, task=task, columns=options.columns_from(column))
    _tell(done, "claim", as_json)
    raise typer.Exit(BAD_INPUT if done.errors else NO if done.left_out else 0)


@suite_app.command("export", epilog="Example: procure suite export suites/ours --to inspect -o inspect-task")
def export_suite(
    suite: options.SuiteArgument,
    to: Annotated[Literal["inspect", "lm-eval"], typer.Option(help="The harness.")],
    output: Folder,
    hidden: Annotated[bool, typer.Option("--hidden", help="Include the hidden tasks, for a run of your own.")] = False,
    as_json: options.Json = False,
) -> None:
    """Write a locked suite as a task that another harness runs as it is."""
    from procure.workflows.export import export_suite

    _tell(export_suite(suite, output, to=to, hidden=hidden), "task", as_json)


@suite_app.command("import", epilog="Example: procure suite import eval.yaml --data test.jsonl -o suites/theirs")
def import_suite(
    definition: Annotated[Path, typer.Argument(metavar="EVAL.YAML", help="A Hugging Face benchmark's definition.")],
    data: Annotated[Path, typer.Option(metavar="FILE", help="Its data: JSONL, JSON, CSV or Excel.")],
    output: Folder,
    task: Annotated[str | None, typer.Option(metavar="ID", help="Which task, if it defines several.")] = None,
    not_measured: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What a score does not tell you. May be repeated.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Start a suite from a Hugging Face benchmark, and name what cannot be carried over."""
    from procure.catalog.hub_benchmarks import import_suite

    new = import_suite(definition, output, data=data, task=task, not_measured=not_measured or ())
    if as_json:
        return show_json(new.model_dump(mode="json"))
    first_step = f"fill in {some(new.to_do)}" if new.to_do else "review the settings"
    return say(
        f"Created {new.folder} with {count(new.tasks, 'task')} and the {new.scorer} scorer.",
        "Not carried over:",
        *(f"- {loss}" for loss in new.not_carried_over),
        f"Next: {first_step} in {output / 'suite.yaml'}, then run: procure suite lock {output}",
    )


def _tell(done: "Export", noun: str, as_json: bool) -> None:
    if as_json:
        show_json(done.model_dump(mode="json"))
    else:
        say(f"Wrote {count(done.count, noun)} to {done.folder}, in {count(len(done.files), 'file')}.")
        if done.command:
            say(f"Run it in that folder: {done.command}")
    for label, lines in (("note", done.notes), ("left out", done.left_out), ("error", done.errors)):
        for line in lines[:_MOST_LISTED]:
            note(f"{label}: {line}")
        if len(lines) > _MOST_LISTED:
            note(f"{label}: {len(lines) - _MOST_LISTED:,} more; --json lists them.")
