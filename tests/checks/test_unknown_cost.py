import pytest

from tests.support.bidding import bid, decide
from tests.support.builders import REMOVE, changed, check_one, found


@pytest.mark.parametrize(
    ("changes", "first_sample", "field"),
    [
        ({"prices.currency": REMOVE}, {}, "prices.currency"),
        ({"prices.output": REMOVE}, {}, "samples.usage"),
        ({}, {"usage.output_tokens": REMOVE}, "samples.usage"),
        ({}, {"usage": REMOVE}, "samples.usage"),
        ({}, {"usage.cached_input_tokens": 5}, "samples.usage"),
        ({"prices.cached_input": 0.5}, {"usage.cached_input_tokens": 5}, None),
        ({}, {"usage": REMOVE, "output": REMOVE, "success": False, "status": "error"}, None),
    ],
)
def test_check_warns_exactly_when_stated_prices_give_no_cost(suite, changes, first_sample, field):
    offer = bid(suite, "A", range(1, 31), changes=changes)
    (claim,) = offer["claims"]
    claim["samples"][0] = changed(claim["samples"][0], first_sample)
    checked = check_one(claim, suite)
    notes = {field for code, field in found(checked, "warning") if code == "source_note"}
    assert (checked.verdict, notes) == ("comparable", {field} - {None})
    assert (decide(suite, offer).candidates[0].overall.cost_per_task is None) == bool(field)
