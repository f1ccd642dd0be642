"""history."""

from typing import Annotated

import typer

from procure.cli import options
from procure.cli.output import say, show, show_json

app = typer.Typer()


@app.command(epilog="Example: procure history --suite ticket-routing")
def history(
    model: Annotated[str | None, typer.Option(metavar="TEXT", help="Only models whose name contains this.")] = None,
    suite: Annotated[str | None, typer.Option(metavar="TEXT", help="Only suites whose name contains this.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show score and cost per success over time, for every run that was started here."""
    from procure.workflows import history as workflow

    runs = workflow.history(model=model, suite=suite)
    if as_json:
        show_json({"format": "procure.history/1", "runs": [run.model_dump(mode="json") for run in runs]})
    elif runs:
        from procure.reports.history_terminal import history_screen

        show(history_screen(runs))
    else:
        say("No run matches." if model or suite else "No runs yet. Start one with `procure run`.")
