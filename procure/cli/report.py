"""report, verify and demo."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

import procure
from procure.cli import options
from procure.cli.output import NO, note, say, show, show_json

app = typer.Typer()
Signed = TypeVar("Signed")


@app.command(epilog="Example: procure report bids/*.json --suite suites/ours -o report --key ours.p12")
def report(
    output: options.OutputFolder,
    files: options.FilesOrTender = None,
    tender: options.Tender = None,
    suite: options.Suites = None,
    policy: options.Policy = None,
    award: options.Award = None,
    ratings: options.Ratings = None,
    declare: options.Declare = None,
    as_of: options.AsOf = None,
    column: options.Columns = None,
    key: options.Key = None,
    unsigned: options.Unsigned = False,
    timestamp_url: options.TimestampUrl = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="What is being bought.")] = None,
    buyer: Annotated[str | None, typer.Option(metavar="NAME", help="The buying organisation.")] = None,
    decider: Annotated[str | None, typer.Option(metavar="TEXT", help="The name and role of who decides.")] = None,
    paper: options.Paper = "a4",
    logo: options.Logo = None,
    templates: options.Templates = None,
    no_pdf: options.NoPdf = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a signed report in that folder.")] = False,
    as_json: options.Json = False,
) -> None:
    """Write the decision as a signed PDF, workbook, web page and JSON, with its evidence."""
    fixed = {"suite": suite, "award": award, "ratings": ratings, "declare": declare, "column": column}
    options.require_one_source(files, tender, **fixed, title=title, buyer=buyer, decider=decider)
    shared: dict[str, Any] = {
        "key": key,
        "unsigned": unsigned,
        "timestamp_url": timestamp_url,
        "paper": paper,
        "logo": logo,
    }
    shared |= {"templates": templates, "as_of": as_of, "pdf": not no_pdf, "overwrite": overwrite, "output": output}
    if tender:
        written = with_password(partial(procure.Tender(tender).report, policy=policy, **shared))
    else:
        shared |= {
            "suite": suite,
            "policy": policy or "standard",
            "award": award,
            "ratings": ratings,
            "declare": declare,
        }
        shared |= {"columns": options.columns_from(column), "title": title, "buyer": buyer, "decider": decider}
        written = with_password(partial(procure.report, files or (), **shared))
    if as_json:
        recommendation = written.decision.recommendation.model_dump(mode="json")
        show_json(
            {"files": [str(file) for file in written.files], "signer": written.signer, "recommendation": recommendation}
        )
    else:
        say(written.decision.recommendation.headline, *_written(written))
    for notice in written.notices:
        note(f"warning: {notice}")


@app.command(epilog="Example: procure verify report --trust buyer.pem")
def verify(
    path: Annotated[Path, typer.Argument(metavar="FILE|DIR", help="A report's folder, or any one of its files.")],
    trust: Annotated[
        list[Path] | None, typer.Option(metavar="CERT.pem", help="A certificate that you trust. May be repeated.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Check that a report is unchanged, from a signer you trust, and supported by its evidence."""
    from procure.reports.verification_terminal import verification_screen

    found = procure.verify(path, trust=trust or ())
    show_json(found.model_dump(mode="json")) if as_json else show(verification_screen(found))
    raise typer.Exit(0 if found.ok else NO)


@app.command(epilog="Example: procure demo -o procure-demo")
def demo(output: options.OutputFolder = Path("procure-demo"), no_pdf: options.NoPdf = False) -> None:
    """Check and compare the bundled examples, then write and verify a report with a throwaway key."""
    from procure.reports.check_terminal import check_screen
    from procure.reports.verification_terminal import verification_screen
    from procure.workflows.demo import demo as run_demo

    done = run_demo(output, pdf=not no_pdf)
    say("1. procure check examples/*.json --suite ticket-routing --policy strict", "")
    show(check_screen(done.checked))
    say("", "2. procure report", "", done.report.decision.recommendation.headline, *_written(done.report))
    say("", f"3. procure verify {done.report.files[0].parent} --trust {done.certificate}", "")
    show(verification_screen(done.verification))
    say("", f"Open {done.report.files[0]}.")
    raise typer.Exit(0 if done.verification.ok else NO)


def with_password(sign: Callable[..., Signed]) -> Signed:
    """Asks for the key's password only if one is needed and a person is there to type it."""
    from procure.signing.keys import PasswordNeededError

    try:
        return sign()
    except PasswordNeededError:
        if not sys.stdin.isatty():
            raise
    return sign(password=typer.prompt("Password of the signing key", hide_input=True, err=True))


def _written(written: "procure.Report") -> list[str]:
    state = f"Signed by {written.signer}" if written.signer else "An unsigned draft"
    return [
        f"{state}, in {written.files[0].parent}: {', '.join(file.name for file in written.files)}.",
        "Keep evidence.zip confidential: it holds the answers and every bid.",
    ]
