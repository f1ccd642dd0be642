"""Invented bids on a suite, and the decision between them."""

import procure
from tests.support.builders import AS_OF, REMOVE, claim_for, submission


def bid(suite, name, right, price=1, changes=None):
    """Each call uses 60 tokens at `price` per million, so a task costs 60 times `price` millionths."""
    prices = REMOVE if price is None else {"currency": "USD", "input": price, "output": price}
    claim = claim_for(
        suite, {"prices": prices} | (changes or {}), right=right, model=f"model-{name.lower()}", vendor=name
    )
    return submission(claim, vendor=name)


def decide(suite, *bids, award=None, **options):
    return procure.compare(bids, suite=suite, award=award, as_of=AS_OF, **options)


def by_label(decision):
    return {candidate.label: candidate for candidate in decision.candidates}
