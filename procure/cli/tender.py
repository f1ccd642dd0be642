"""The commands of a tender."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

import procure
from procure.cli import options
from procure.cli.output import NO, note, say, show, show_json
from procure.cli.report import with_password

app = typer.Typer(help="Run a procurement, from locked rules to letters.", no_args_is_help=True)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The tender's folder.")]
Vendor = Annotated[str | None, typer.Option("--vendor", metavar="NAME", help="Whose it is, whatever the file says.")]


@app.command(epilog='Example: procure tender init ours --suite suites/ours --hide 20% --title "Assistant" --buyer "Us"')
def init(
    folder: Folder,
    suite: options.Suites = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="What is being bought.")] = None,
    buyer: Annotated[str | None, typer.Option(metavar="NAME", help="The buying organisation.")] = None,
    hide: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Hide this share of the tasks, drawn at random.")
    ] = None,
) -> None:
    """Start a tender, with its own copy of the suites."""
    procure.Tender.init(folder, suites=suite or (), title=title, buyer=buyer, hide=hide)
    say(f"Created {folder}.", f"Next: complete {folder / 'tender.yaml'}, then run: procure tender lock {folder}")


@app.command(epilog="Example: procure tender lock ours")
def lock(folder: Folder, as_json: options.Json = False) -> None:
    """Fix suites, policy, award rule and dates under one digest, to publish before any bid."""
    _tell_status(procure.Tender(folder).lock(), as_json)


@app.command(epilog='Example: procure tender amend ours --reason "The deadline fell on a holiday"')
def amend(
    folder: Folder,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why the rules changed.")],
    as_json: options.Json = False,
) -> None:
    """Record your edits to the locked rules as a numbered amendment."""
    _tell_status(procure.Tender(folder).amend(reason), as_json)


@app.command(epilog="Example: procure tender pack ours -o pack")
def pack(
    folder: Folder,
    output: options.OutputFolder,
    paper: options.Paper = "a4",
    logo: options.Logo = None,
    templates: options.Templates = None,
    no_pdf: options.NoPdf = False,
    as_json: options.Json = False,
) -> None:
    """Write what vendors get: the contract, the schema, the response form and the public tasks."""
    files = procure.Tender(folder).pack(output, pdf=not no_pdf, paper=paper, logo=logo, templates=templates)
    show_json({"files": [str(file) for file in files]}) if as_json else say(
        "Send every vendor these files:", *map(str, files)
    )


@app.command(epilog='Example: procure tender submit ours bid.json --vendor "Vendor A"')
def submit(
    folder: Folder,
    file: Annotated[Path, typer.Argument(help="A bid, or one of your own runs: a file, folder or zip archive.")],
    vendor: Vendor = None,
    supersedes: Annotated[str | None, typer.Option(metavar="RECEIPT", help="The bid that this one replaces.")] = None,
    column: options.Columns = None,
    as_json: options.Json = False,
) -> None:
    """Record a bid, and print its receipt."""
    columns = options.columns_from(column)
    _tell_receipt(procure.Tender(folder).submit(file, vendor=vendor, supersedes=supersedes, columns=columns), as_json)


@app.command(epilog="Example: procure tender clarify ours form.yaml")
def clarify(
    folder: Folder,
    form: Annotated[Path, typer.Argument(help="A filled-in request form.")],
    vendor: Vendor = None,
    as_json: options.Json = False,
) -> None:
    """Record what a vendor has since stated about its bid."""
    _tell_receipt(procure.Tender(folder).clarify(form, vendor=vendor), as_json)


@app.command(epilog="Example: procure tender rate ours ratings.yaml")
def rate(
    folder: Folder, ratings: Annotated[Path, typer.Argument(help="A ratings file.")], as_json: options.Json = False
) -> None:
    """Record people's scores on the award rule's criteria."""
    _tell_receipt(procure.Tender(folder).rate(ratings), as_json)


@app.command(epilog='Example: procure tender withdraw ours R0008 --reason "It ran against our own proxy"')
def withdraw(
    folder: Folder,
    audit: Annotated[str, typer.Argument(metavar="RECEIPT", help="The audit's receipt, from the log.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="What was wrong with it.")],
    as_json: options.Json = False,
) -> None:
    """Record that an audit was faulty and no longer counts."""
    _tell_receipt(procure.Tender(folder).withdraw(audit, reason=reason), as_json)


@app.command(epilog="Example: procure tender verdicts ours")
def verdicts(folder: Folder, as_json: options.Json = False) -> None:
    """Record the verdicts that `procure judge` has stored for the bids."""
    _tell_receipt(procure.Tender(folder).verdicts(), as_json)


@app.command(epilog="Example: procure tender decide ours --name NAME --role ROLE --reasons TEXT --conflicts none")
def decide(
    folder: Folder,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Who decides.")],
    role: Annotated[str, typer.Option("--role", metavar="TEXT", help="Their role.")],
    reasons: Annotated[str, typer.Option(metavar="TEXT", help="Their reasons, in their own words.")],
    conflicts: Annotated[str, typer.Option(metavar="TEXT", help='Their conflicts of interest, or "none".')],
    award_to: Annotated[str | None, typer.Option(metavar="BID", help="The recommended bid if not given.")] = None,
    no_award: Annotated[bool, typer.Option("--no-award", help="Award to nobody.")] = False,
    departure_reason: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Why this is not the recommendation. Bidders are told.")
    ] = None,
    as_of: options.AsOf = None,
    as_json: options.Json = False,
) -> None:
    """Record a named person's decision."""
    person: dict[str, Any] = {"name": name, "role": role, "reasons": reasons, "conflicts": conflicts}
    receipt = procure.Tender(folder).decide(
        **person, award_to=award_to, no_award=no_award, departure_reason=departure_reason, as_of=as_of
    )
    _tell_receipt(receipt, as_json)


@app.command(epilog="Example: procure tender letters ours -o letters --key ours.p12")
def letters(
    folder: Folder,
    output: options.OutputFolder,
    key: options.Key = None,
    unsigned: options.Unsigned = False,
    timestamp_url: options.TimestampUrl = None,
    paper: options.Paper = "a4",
    logo: options.Logo = None,
    templates: options.Templates = None,
    as_json: options.Json = False,
) -> None:
    """Write each bidder a signed letter with its own result and the reason for the award."""
    dress: dict[str, Any] = {
        "key": key,
        "unsigned": unsigned,
        "timestamp_url": timestamp_url,
        "paper": paper,
        "logo": logo,
    }
    files = with_password(partial(procure.Tender(folder).letters, output, templates=templates, **dress))
    if as_json:
        show_json({"letters": {vendor: str(file) for vendor, file in files.items()}})
    else:
        say(*(f"{vendor}: {file}" for vendor, file in files.items()))


@app.command(epilog="Example: procure tender log ours --receipt report/decision.json")
def log(
    folder: Folder,
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="HEAD|FILE", help="A receipt's head, or a file that holds one. May be repeated."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the record, and check that nothing in it was changed or removed."""
    from procure.reports.log_terminal import log_screen

    found = procure.Tender(folder).log(receipt or ())
    show_json(found.model_dump(mode="json")) if as_json else show(log_screen(found))
    raise typer.Exit(0 if found.intact else NO)


def _tell_status(status: "procure.TenderStatus", as_json: bool) -> None:
    if as_json:
        show_json(status.model_dump(mode="json"))
    else:
        amendment = f", with amendment {status.amendment}" if status.amendment else ""
        say(
            f"The tender is locked{amendment}. Publish this digest:",
            status.digest,
            *(f"- {change}" for change in status.changes),
        )
    for caution in status.cautions:
        note(f"warning: {caution}")


def _tell_receipt(receipt: "procure.Receipt", as_json: bool) -> None:
    if as_json:
        return show_json(receipt.model_dump(mode="json"))
    facts = {"Vendor": receipt.vendor, "Digest": receipt.digest, "Time": receipt.time.isoformat(), "Head": receipt.head}
    say(f"Receipt {receipt.id} ({receipt.kind})", *(f"{name}: {value}" for name, value in facts.items() if value))
    return say(*(f"Flagged: {flag}" for flag in receipt.flags))
