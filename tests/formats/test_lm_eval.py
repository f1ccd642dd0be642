import json

import pytest

from tests.formats.logs import claims_in, concerns_of, lm_eval_results, lm_eval_row, only_claim, question, write_lm_eval
from tests.support.builders import REMOVE

ROWS = [lm_eval_row(0), lm_eval_row(1, right=False)]


def test_results_with_their_samples(tmp_path):
    claim = only_claim(write_lm_eval(tmp_path, lm_eval_results(), ROWS)).claim
    assert (claim.model.name, claim.result.metric, claim.result.unit) == ("model-a", "exact_match", "proportion")
    assert (claim.result.stderr, claim.generation.max_tokens, str(claim.run_date.date())) == (None, 400, "2026-12-01")
    assert [(sample.success, sample.output) for sample in claim.samples] == [(True, "Answer: 7"), (False, "Answer: 0")]


def test_renamed_results_still_find_their_samples(tmp_path):
    write_lm_eval(tmp_path, lm_eval_results(), ROWS).rename(tmp_path / "ours.json")
    assert len(only_claim(tmp_path / "ours.json").claim.samples) == 2


def test_samples_of_another_run_are_noted(tmp_path):
    results = lm_eval_results({"task_hashes": {"additions": "0" * 64}})
    assert concerns_of(only_claim(write_lm_eval(tmp_path, results, ROWS))) == {("source_note", "samples")}


def test_before_version_0_4():
    config = {"model": "gpt2", "model_args": "pretrained=maker/model-a,revision=step9", "num_fewshot": 5, "limit": 9}
    results = {"results": {"quiz": {"acc": 0.5, "acc_stderr": 0.1, "acc_norm": 0.6}}, "versions": {}, "config": config}
    filed, _ = claims_in(results)
    claim = filed.claim
    assert (claim.model.name, claim.model.version, claim.prompt.few_shot) == ("maker/model-a", "step9", 5)
    assert (claim.result.stderr, claim.result.n, claim.scorer.method) == (0.1, None, "log_likelihood")
    assert concerns_of(filed) == {("incomplete_run", "result.n")}


@pytest.mark.parametrize("named", [True, False])
def test_each_filter_is_a_claim_with_its_own_marks(named, tmp_path):
    changes = {
        "results.additions": {"exact_match,strict": 0.0, "exact_match,loose": 1.0},
        "configs.additions.filter_list": [{"name": "strict"}, {"name": "loose"}],
    }
    rows = [
        lm_eval_row(n, name == "loose", filter=name if named else None) for name in ("strict", "loose") for n in (0, 1)
    ]
    claims = claims_in(write_lm_eval(tmp_path, lm_eval_results(changes), rows))
    assert {f.claim.result.metric: [sample.success for sample in f.claim.samples] for f in claims} == {
        "exact_match,strict": [False, False],
        "exact_match,loose": [True, True],
    }


def test_a_group_takes_its_settings_and_n_from_its_tasks():
    changes = {
        "results.whole": {"exact_match,none": 0.5},
        "results.heading": {" ": " ", "alias": "heading"},
        "group_subtasks": {"whole": ["heading"], "heading": ["additions"], "additions": []},
        "n-shot": {"whole": 0, "additions": 5},
        "n-samples.additions.original": 50,
    }
    task, group = claims_in(lm_eval_results(changes))
    assert (task.part_of, group.part_of) == (group.place, None)
    assert (group.claim.prompt.few_shot, group.claim.result.n, group.claim.benchmark.size) == (5, 2, 50)


def test_groups_in_a_circle_hide_nothing():
    changes = {
        "results.other": {"exact_match,none": 1},
        "group_subtasks": {"other": ["additions"], "additions": ["other"]},
    }
    assert [filed.part_of for filed in claims_in(lm_eval_results(changes))] == [None, None]


def test_a_limit_that_cut_nothing_and_an_unstated_cap():
    filed = only_claim(
        lm_eval_results({"config.limit": 1000, "configs.additions.generation_kwargs.max_gen_toks": REMOVE})
    )
    assert (filed.concerns, filed.claim.generation.max_tokens) == ((), None)


@pytest.mark.parametrize(("model", "temperature"), [("model-5", 1), ("model-a", 0)])
def test_the_openai_backend_overrides_the_temperature_by_name(model, temperature):
    config = {"model": "openai-chat-completions", "model_args": {"model": model}}
    assert only_claim(lm_eval_results({"config": config})).claim.generation.temperature == temperature


def test_a_run_that_only_collected_outputs_has_no_score():
    assert only_claim(lm_eval_results({"results.additions": {"bypass,none": 999}})).claim.result.score is None


@pytest.mark.parametrize(
    "prompt",
    [
        [json.dumps([{"role": "system", "content": "Add."}, {"role": "user", "content": question(0)}])],
        f"<|im_start|>system\nAdd.<|im_end|>\n<|im_start|>user\n{question(0)}<|im_end|>\n<|im_start|>assistant\n",
        "<|begin_of_text|><|start_header_id|>system<|end_header_id|>\n\nAdd.<|eot_id|><|start_header_id|>user"
        f"<|end_header_id|>\n\n{question(0)}<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n",
    ],
)
def test_chat_prompts_are_read_as_turns(prompt, tmp_path):
    (sample,) = only_claim(write_lm_eval(tmp_path, lm_eval_results(), [lm_eval_row(0, prompt=prompt)])).claim.samples
    assert [(turn.role, turn.content) for turn in sample.messages] == [("system", "Add."), ("user", question(0))]


def test_a_label_among_the_metrics_is_no_score():
    assert only_claim(lm_eval_results({"results.additions.remarks": "Run twice."})).claim.result.score == 0.5
