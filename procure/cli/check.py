"""check, diff and schema."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import procure
from procure.cli import options
from procure.cli.output import BAD_INPUT, NO, complain, file_progress, note, say, show, show_json
from procure.contract.errors import InputError
from procure.contract.wording import count

app = typer.Typer()

_MOST_ERRORS = 20


@app.command(epilog="Example: procure check vendor_results.json --policy strict --suite suites/ours")
def check(
    files: options.FilesOrTender = None,
    policy: options.Policy = None,
    suite: options.Suites = None,
    tender: options.Tender = None,
    vendor: Annotated[str | None, typer.Option(metavar="NAME", help="With --tender: only this vendor's bid.")] = None,
    declare: options.Declare = None,
    as_of: options.AsOf = None,
    column: options.Columns = None,
    request: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a form of what is still owed.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write Markdown.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every claim, however many there are.")] = False,
    as_json: options.Json = False,
    per_task: Annotated[
        bool, typer.Option("--per-task", help="Print JSON with each task's mark and extracted answer.")
    ] = False,
) -> None:
    """Say which claims can be compared, why the others cannot, and what to ask for."""
    options.require_one_source(files, tender, suite=suite, declare=declare, column=column)
    if vendor and not tender:
        raise InputError("--vendor chooses among a tender's bids", advice="Give --tender too, or leave it out.")
    if tender:
        report = procure.Tender(tender).check(vendor=vendor, policy=policy, as_of=as_of)
    else:
        with file_progress() as progress:
            columns = options.columns_from(column)
            report = procure.check(
                files or (),
                policy=policy or "standard",
                suite=suite,
                declare=declare,
                as_of=as_of,
                columns=columns,
                progress=progress,
            )
    if as_json or per_task:
        from procure.reports.check_files import json_chunks

        sys.stdout.writelines(json_chunks(report, per_task=per_task))
    elif report.claims:
        from procure.reports.check_terminal import check_screen

        show(check_screen(report, everything=everything))
    _tell_problems(report, everything)
    if junit:
        procure.write_junit(report, junit)
    if markdown:
        procure.write_markdown(report, markdown)
    if request:
        vendors = procure.write_request(report, request)
        reader = "`procure tender clarify`" if tender else "--declare"
        note(f"Wrote {request}. Read it back with {reader}." if vendors else f"Wrote {request}: nothing is owed.")
        if len(vendors) > 1:
            note(f"It covers {len(vendors):,} vendors or files. To send it out, request one form for each.")
    raise typer.Exit(BAD_INPUT if report.errors else 0 if report.ok else NO)


def _tell_problems(report: "procure.CheckReport", everything: bool) -> None:
    sys.stdout.flush()
    for notice in report.notices:
        note(f"note: {notice}")
    shown = report.errors if everything else report.errors[:_MOST_ERRORS]
    for error in shown:
        complain(error)
    if len(shown) < len(report.errors):
        note(f"{count(len(report.errors) - len(shown), 'more error')}; --all lists them.")


@app.command(epilog="Example: procure diff before.json after.json")
def diff(
    a: Annotated[str, typer.Argument(help="A result file, FILE#N for its Nth claim, or a suite.")],
    b: Annotated[str, typer.Argument(help="Another.")],
    suite: Annotated[
        str | None, typer.Option("--suite", metavar="SUITE", help="Scores outputs that have no pass marks.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show which settings differ and which tasks flipped, so that a changed scorer is told from a changed model."""
    from procure.reports.diff_terminal import diff_screen

    found = procure.diff(a, b, suite=suite)
    show_json(found.model_dump(mode="json")) if as_json else show(diff_screen(found))


@app.command(epilog="Example: procure schema submission")
def schema(name: Annotated[str | None, typer.Argument(help="Leave it out to list the names.")] = None) -> None:
    """Print the JSON Schema of a file format."""
    from procure.workflows.schemas import SCHEMAS

    show_json(procure.schema(name)) if name else say(*SCHEMAS)
