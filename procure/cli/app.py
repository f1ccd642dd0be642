"""The commands, put together."""

from typing import Annotated

import typer

from procure.cli import audit, check, compare, export, keys, policy, report, run, signing_keys, suite, tender

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
app.add_typer(check.app)
keys.app.add_typer(signing_keys.app)
app.add_typer(run.app)
app.add_typer(compare.app)
app.add_typer(report.app)
app.add_typer(audit.app)
app.add_typer(export.app)
suite.app.add_typer(export.suite_app)
app.add_typer(suite.app, name="suite")
app.add_typer(tender.app, name="tender")
app.add_typer(policy.app, name="policy")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"procure {version('procure-sdk')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Check, reproduce and compare AI vendors' benchmark claims.

    Exit codes: 0 all is well; 1 it worked and the answer is no; 2 bad input or usage.
    """
