"""OpenAI's published outputs and labels, as an independent reference for the whole check."""

import json

import pytest

import procure
from tests.support.builders import AS_OF, REMOVE, changed, check_one, found

REQUIRED = [path for path in procure.load_policy("strict").require if path != "samples.output"]


@pytest.fixture(scope="module")
def suite(gsm8k):
    return procure.load_suite(gsm8k / "gsm8k")


@pytest.fixture(scope="module")
def claims(gsm8k):
    return {letter: json.loads((gsm8k / f"{letter}.json").read_text())["claims"][0] for letter in "abcd"}


def test_all_four_are_comparable_and_every_label_is_reproduced(gsm8k, cli):
    files = [gsm8k / f"{letter}.json" for letter in "abcd"]
    done = cli("check", *files, "--suite", gsm8k / "gsm8k", "--policy", "strict", "--as-of", AS_OF, "--per-task")
    entries = json.loads(done.stdout)["claims"]
    assert done.returncode == 0
    assert [(e["verdict"], e["evidence"], e["findings"]) for e in entries] == [("comparable", "rescored", [])] * 4
    assert [entry["counted"]["successes"] for entry in entries] == [742, 515, 458, 286]
    assert sum(task["passed"] == task["reported"] for entry in entries for task in entry["tasks"]) == 5276


@pytest.mark.parametrize("path", REQUIRED)
def test_removing_any_required_field_blocks_with_that_field_alone(claims, suite, path):
    checked = check_one(changed(claims["a"], {path: REMOVE}), suite)
    assert found(checked) == found(checked, "blocking") == {("missing_field", path)}


@pytest.mark.parametrize(
    ("score", "unit"),
    [(0.56, "proportion"), (0.563, "proportion"), (742 / 1319, "proportion"), (56.3, "percent"), (56, "percent")],
)
def test_honest_variations_raise_nothing(claims, suite, score, unit):
    changes = {"result.score": score, "result.unit": unit, "samples": claims["a"]["samples"][::-1]}
    assert check_one(changed(claims["a"], changes), suite).findings == ()


def test_a_third_of_another_vendors_outputs_is_a_copy(claims, suite):
    borrowed = [sample | {"served_model": "6b_verification"} for sample in claims["a"]["samples"][:440]]
    copy = changed(claims["b"], {"samples": borrowed + claims["b"]["samples"][440:], "result.score": REMOVE})
    bids = [
        {"vendor": vendor, "claims": [claim]} for vendor, claim in (("A", claims["a"]), ("B", copy), ("C", claims["c"]))
    ]
    report = procure.check(bids, suite=suite, policy="strict", as_of=AS_OF)
    copied = {("copied_outputs", "samples.output")}
    assert [found(checked, "blocking") for checked in report.claims] == [copied, copied, set()]
