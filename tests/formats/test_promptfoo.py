import pytest

import procure
from tests.formats.logs import claims_in, concerns_of, lines, only_claim, promptfoo_output, promptfoo_row
from tests.support.builders import AS_OF, found


def test_one_claim_for_each_provider_and_prompt_with_its_own_settings():
    providers = [{"id": "openai:model-a", "config": {"temperature": 0}}, {"other:b": {"config": {"max_tokens": 9}}}]
    warmer = {"raw": "x", "config": {"temperature": 1}}
    rows = [
        promptfoo_row(0, provider="other:b", prompt=2),
        *(promptfoo_row(1, False), promptfoo_row(0)),
        promptfoo_row(0, prompt=1) | {"prompt": warmer},
    ]
    claims = [filed.claim for filed in claims_in(promptfoo_output(rows, providers))]
    assert [(c.model.name, c.result.score, c.result.n, c.generation.temperature) for c in claims] == [
        ("openai:model-a", 0.5, 2, 0),
        ("openai:model-a", 1, 1, 1),
        ("other:b", 1, 1, None),
    ]
    assert claims[2].generation.max_tokens == 9


def test_errors_are_told_from_wrong_answers():
    rows = [
        promptfoo_row(0, False, error="Expected 7", failureReason=1),
        promptfoo_row(1, False, error="Expected 9"),
        promptfoo_row(2, False, error="Too many requests", failureReason=2),
        promptfoo_row(3, False, error="Too many requests", response={}),
    ]
    assert [sample.status for sample in only_claim(promptfoo_output(rows)).claim.samples] == [
        None,
        None,
        "error",
        "error",
    ]
    (checked,) = procure.check(promptfoo_output(rows[2:]), as_of=AS_OF).claims
    assert checked.claim.result.score is None
    assert ("incomplete_run", "samples.status") in found(checked, "blocking")


def test_a_crashed_assertion_and_a_test_with_none_are_noted():
    for reason in ("Custom function threw error: oops", "No assertions"):
        filed = only_claim(promptfoo_output([promptfoo_row(0, gradingResult={"reason": reason})]))
        assert concerns_of(filed) == {("source_note", "result.score")}


def test_repeats_and_cached_rows():
    cached = {"output": "Answer: 7", "cached": True, "tokenUsage": {"prompt": 0, "completion": 0}}
    claim = only_claim(promptfoo_output([promptfoo_row(0), promptfoo_row(0, testIdx=1, response=cached)])).claim
    assert (claim.result.n, claim.protocol.repeats) == (1, 2)
    assert [sample.usage and sample.usage.input_tokens for sample in claim.samples] == [9, None]


def test_a_script_is_not_a_model_and_an_unnamed_judge_is_still_one():
    row = promptfoo_row(0, provider="file://agent.py", testCase={"assert": [{"type": "factuality", "value": "Right?"}]})
    (checked,) = procure.check(promptfoo_output([row]), as_of=AS_OF).claims
    assert (checked.claim.model.name, checked.claim.model.scaffold) == (None, "file://agent.py")
    assert ("unpinned_judge", "scorer.judge.model") in found(checked)


def test_version_1_has_one_total_with_its_prompts_as_parts():
    rows = [
        {"prompt": {"raw": f"{verb} 1", "display": f"{verb} {{{{n}}}}"}, "response": {"output": "1"}, "success": passed}
        for verb, passed in (("Say", True), ("Shout", False))
    ]
    claims = claims_in({"version": 1, "results": rows, "stats": {}})
    assert [(filed.claim.result.score, bool(filed.part_of)) for filed in claims] == [(0.5, False), (1, True), (0, True)]


def test_json_lines(tmp_path):
    (tmp_path / "out.jsonl").write_text(lines([promptfoo_row(0), promptfoo_row(1, False)]))
    assert only_claim(tmp_path / "out.jsonl").claim.result.score == 0.5


@pytest.mark.parametrize("response", [{"output": "[output stripped]"}, None])
def test_a_stripped_output_is_unknown_and_no_error(response):
    row = promptfoo_row(0, False, response=response, failureReason=1) | {"prompt": {"raw": "[prompt stripped]"}}
    (sample,) = only_claim(promptfoo_output([row])).claim.samples
    assert (sample.output, sample.messages, sample.status) == (None, None, None)


def test_a_transformed_output_is_noted():
    row = promptfoo_row(0, testCase={"options": {"transform": "output.trim()"}})
    assert concerns_of(only_claim(promptfoo_output([row]))) == {("source_note", "samples.output")}
