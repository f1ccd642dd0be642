"""policy list and show."""

from typing import Annotated

import typer

import procure
from procure.cli import options
from procure.cli.output import show, show_json

app = typer.Typer(help="See what each policy requires.", no_args_is_help=True)


@app.command("list", epilog="Example: procure policy list")
def list_(as_json: options.Json = False) -> None:
    """List the bundled policies and those under ./policies."""
    from procure.reports.terminal import table

    policies = procure.list_policies()
    if as_json:
        show_json({"policies": [policy.model_dump(mode="json") for policy in policies]})
    else:
        rows = [[policy.name, str(len(policy.require)), policy.description] for policy in policies]
        show([table(["Policy", "Fields", "Description"], rows, numeric=(1,))])


@app.command("show", epilog="Example: procure policy show strict")
def show_(
    policy: Annotated[str, typer.Argument(metavar="NAME|FILE", help="minimal, standard, strict, or your own.")],
    as_json: options.Json = False,
) -> None:
    """Print a policy in full, with everything that it inherits. The output is itself a policy file."""
    from procure.files.yaml_text import dump_yaml

    data = procure.load_policy(policy).model_dump(mode="json", exclude_none=True)
    show_json(data) if as_json else typer.echo(dump_yaml(data), nl=False)
