"""Options that several commands share, so that each is spelt and explained one way."""

from pathlib import Path
from typing import Annotated

import typer

from procure.contract.errors import InputError

ResultFiles = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Result files, folders or zip archives.")]
SuiteArgument = Annotated[str, typer.Argument(metavar="SUITE", help="A suite's folder, or a bundled suite's name.")]
Suites = Annotated[
    list[str] | None,
    typer.Option("--suite", metavar="SUITE", help="A locked suite's folder or a bundled name. May be repeated."),
]
Declare = Annotated[
    list[Path] | None, typer.Option("--declare", metavar="FILE", help="A filled-in request form. May be repeated.")
]
AsOf = Annotated[
    str | None, typer.Option("--as-of", metavar="DATE", help="The day to judge dates by; today if not given.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="FIELD=HEADING", help="Names a table's column. May be repeated."),
]
Award = Annotated[
    Path | None, typer.Option("--award", metavar="FILE", help="The award rule; best_then_cheapest if not given.")
]
Ratings = Annotated[
    Path | None, typer.Option("--ratings", metavar="FILE", help="People's scores on the award rule's criteria.")
]
OutputFolder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write to.")]
Key = Annotated[
    Path | None,
    typer.Option(
        "--key", metavar="FILE.p12", help="The signing key. Its password comes from PROCURE_KEY_PASSWORD or a prompt."
    ),
]
Unsigned = Annotated[bool, typer.Option("--unsigned", help="Write a draft, marked as such on every page.")]
TimestampUrl = Annotated[
    str | None, typer.Option("--timestamp-url", metavar="URL", help="An RFC 3161 authority, to prove the signing time.")
]
Paper = Annotated[str, typer.Option("--paper", metavar="a4|letter", help="The paper size.")]
Logo = Annotated[Path | None, typer.Option("--logo", metavar="FILE", help="A PNG, JPEG or SVG for the first page.")]
Templates = Annotated[
    Path | None, typer.Option("--templates", metavar="DIR", help="Your own versions of any of the templates.")
]
NoPdf = Annotated[bool, typer.Option("--no-pdf", help="Leave out the PDF, which alone needs Pango.")]
FilesOrTender = Annotated[
    list[Path] | None, typer.Argument(metavar="FILE...", help="Result files, folders or zip archives.")
]
Tender = Annotated[
    Path | None, typer.Option("--tender", metavar="DIR", help="Take the bids and the rules from this tender's ledger.")
]
Policy = Annotated[
    str | None,
    typer.Option("--policy", metavar="NAME|FILE", help="minimal, standard (the default), strict, or your own."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def columns_from(pairs: list[str] | None) -> dict[str, str]:
    columns = {}
    for pair in pairs or ():
        field, equals, heading = pair.partition("=")
        if not equals or field.strip() in columns:
            raise InputError(f'cannot use --column "{pair}"', advice="Write FIELD=HEADING, once for each field.")
        columns[field.strip()] = heading.strip()
    return columns


def require_one_source(files: list[Path] | None, tender: Path | None, **locked: object) -> None:
    """`locked` holds the options that a tender fixes, and that therefore cannot go with it."""
    if not files and not tender:
        raise InputError("there are no bids", advice="Name result files, or a tender with --tender.")
    given = [*(["result files"] if files else []), *(f"--{name}" for name, value in locked.items() if value)]
    if tender and given:
        raise InputError(
            f"{given[0]} cannot go with --tender", advice="A tender uses its locked rules and its ledger alone."
        )
