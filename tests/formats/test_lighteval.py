from datetime import date

from tests.formats.logs import STAMP, claims_in, concerns_of, lighteval_results, only_claim
from tests.support.builders import write_json


def test_averages_are_wholes_with_no_n_or_stderr(tmp_path):
    easy, hard, family, everything = claims_in(write_json(tmp_path / f"results_{STAMP}.json", lighteval_results()))
    assert [filed.part_of for filed in (easy, hard, family, everything)] == [
        *[family.place] * 2,
        everything.place,
        None,
    ]
    assert (family.claim.result.n, family.claim.result.stderr, family.claim.generation.max_tokens) == (None, None, 64)
    claim = easy.claim
    assert (claim.benchmark.name, claim.benchmark.subset, claim.prompt.few_shot, claim.result.n) == (
        "sums",
        "easy",
        2,
        10,
    )
    assert (claim.run_date, claim.harness.version, claim.generation.temperature) == (date(2026, 12, 1), None, None)


def test_one_capped_task_in_the_newer_layout():
    changes = {
        "results": {"sums|0": {"acc": 0.5}, "all": {"acc": 0.5}},
        "config_tasks": {"sums|0": {"effective_num_docs": -1, "generation_size": 64}},
        "config_general.max_samples": 2,
        "config_general.model_config.generation_parameters": {"temperature": 0.6, "max_new_tokens": 900},
    }
    filed = only_claim(lighteval_results(changes))
    assert (filed.claim.result.n, filed.claim.run_date, filed.claim.generation.max_tokens) == (None, None, 900)
    assert concerns_of(filed) == {("incomplete_run", "result.n")}


def test_the_layout_of_the_first_open_llm_leaderboard():
    rows = {"harness|sums|5": {"acc": 0.5}, "harness|dates|0": {"acc": 0.7}, "all": {"acc": 0.6}}
    claims = claims_in({"results": rows, "versions": {}, "config": {"model_name": "maker/model-a"}})
    assert [(f.claim.model.name, bool(f.part_of)) for f in claims] == [("maker/model-a", n < 2) for n in range(3)]


def test_thousands_of_averages_are_each_linked_to_their_own_tasks():
    rows = {f"own|task{n}:{subset}|0": {"em": 0.5} for n in range(3000) for subset in ("easy", "_average")}
    claims = claims_in(lighteval_results({"results": rows}))
    assert [filed.part_of for filed in claims[::2]] == [filed.place for filed in claims[1::2]]
