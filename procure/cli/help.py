"""Turns functions into commands. A docstring gives the summary, the description and, after `Example:`, the examples."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperCommand

from procure.cli.output import until_the_reader_leaves


class _Command(TyperCommand):
    """Its help shows an argument by its plain name, with no Python type."""

    def invoke(self, ctx: Any) -> Any:
        with until_the_reader_leaves():
            return super().invoke(ctx)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = self._shown(ctx, "argument")
        return ["[OPTIONS]", *(item.metavar if item.required else f"[{item.metavar}]" for item in arguments)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = {
            "Arguments": [(item.metavar, item.help) for item in self._shown(ctx, "argument")],
            "Options": [item.get_help_record(ctx) for item in self._shown(ctx, "option")],
        }
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows, col_max=min(30, formatter.width // 3))

    def _shown(self, ctx: Any, kind: str) -> list[Any]:
        return [item for item in self.get_params(ctx) if item.param_type_name == kind and item.get_help_record(ctx)]


def group(about: str, *commands: Callable[..., None]) -> typer.Typer:
    """Help is plain text: it wraps in a narrow terminal, has no colour, and its examples can be copied."""
    app = typer.Typer(
        help=about,
        short_help=about,  # in full, where it would be cut off
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for command in commands:
        description, *examples = re.split(r"\s*^Example: ", inspect.getdoc(command) or "", flags=re.MULTILINE)
        app.command(
            command.__name__.rstrip("_"),
            cls=_Command,
            help=description,
            short_help=description.partition("\n")[0],
            epilog="\b\n" + "\n".join(f"Example: {example}" for example in examples),
        )(command)
    return app
