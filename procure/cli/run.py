"""Commands that call providers."""

import typer

app = typer.Typer()
