"""compare."""

import typer

import procure
from procure.cli import options
from procure.cli.output import BAD_INPUT, note, show, show_json

app = typer.Typer()


@app.command(epilog="Example: procure compare bids/*.json --suite suites/ours --award award.yaml")
def compare(
    files: options.FilesOrTender = None,
    tender: options.Tender = None,
    suite: options.Suites = None,
    policy: options.Policy = None,
    award: options.Award = None,
    ratings: options.Ratings = None,
    declare: options.Declare = None,
    as_of: options.AsOf = None,
    column: options.Columns = None,
    as_json: options.Json = False,
) -> None:
    """Compare the comparable bids and recommend an award, with how sure it is."""
    from procure.reports.decision_terminal import decision_screen

    options.require_one_source(files, tender, suite=suite, award=award, ratings=ratings, declare=declare, column=column)
    if tender:
        decision = procure.Tender(tender).compare(policy=policy, as_of=as_of)
    else:
        columns = options.columns_from(column)
        decision = procure.compare(
            files or (),
            suite=suite,
            policy=policy or "standard",
            award=award,
            ratings=ratings,
            declare=declare,
            as_of=as_of,
            columns=columns,
        )
    show_json(decision.to_json()) if as_json else show(decision_screen(decision))
    for problem in decision.unread:
        note(f"error: {problem}")
    raise typer.Exit(BAD_INPUT if decision.unread else 0)
