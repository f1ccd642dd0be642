"""Commands that write, or start from, the formats of other tools."""

import typer

app = typer.Typer()
suite_app = typer.Typer()
