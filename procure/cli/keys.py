"""keys set, list and delete."""

import sys
from typing import Annotated

import typer

from procure.cli import options
from procure.cli.output import say, show, show_json
from procure.contract.errors import InputError

app = typer.Typer(help="Keep API keys in the operating system's keyring.", no_args_is_help=True)

Provider = Annotated[str, typer.Argument(help="As `procure keys list` names it.")]


# Extra arguments are let through so that a key typed as one is refused without being repeated.
@app.command("set", epilog="Example: procure keys set openai", context_settings={"allow_extra_args": True})
def set_(provider: Provider, context: typer.Context) -> None:
    """Store a key. It is asked for, or read from standard input, so that it stays out of the shell's history."""
    from procure.providers.registry import key_variables
    from procure.workflows.keys import set_key

    variables = key_variables(provider)
    if context.args:
        raise InputError("a key is never given as an argument", advice="Leave it out, and you will be asked for it.")
    key = typer.prompt("Key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    set_key(provider, key.removeprefix("\ufeff"))
    say(f"Stored the key for {provider}. If {' or '.join(variables)} is set, that is used instead.")


@app.command("list", epilog="Example: procure keys list")
def list_(as_json: options.Json = False) -> None:
    """Show where each provider's key is found. The keys themselves are never shown."""
    from procure.reports.terminal import table
    from procure.workflows.keys import list_keys

    keys = list_keys()
    if as_json:
        show_json({"keys": [key.model_dump(mode="json") for key in keys]})
    else:
        rows = [[key.provider, key.found_in or "no key", ", ".join(key.variables)] for key in keys]
        show([table(["Provider", "Found in", "Variables"], rows)])


@app.command(epilog="Example: procure keys delete openai")
def delete(provider: Provider) -> None:
    """Remove a key from the keyring."""
    from procure.workflows.keys import delete_key

    say(f"Removed the key for {provider}." if delete_key(provider) else f"The keyring has no key for {provider}.")
