import pytest

from procure.formats.reading import read_results
from tests.formats.logs import claims_in, concerns_of, eee_record, eee_result, eee_row, only_claim, write_eee
from tests.support.builders import REMOVE


def test_placeholders_and_the_time_of_scraping_state_nothing():
    claim = only_claim(eee_record()).claim
    assert (claim.model.name, claim.harness.name, claim.run_date) == ("maker/model-a", None, None)
    assert (claim.result.unit, claim.result.bounds) == (None, (0, 1))


def test_the_dataset_s_size_is_not_n():
    assert only_claim(eee_record(eee_result(changes={"source_data.samples_number": 900}))).claim.result.n is None
    some = {"source_data.samples_number": 900, "source_data.sample_ids": [1, 2]}
    claim = only_claim(eee_record(eee_result(changes=some))).claim
    assert (claim.result.n, claim.benchmark.size) == (2, 900)


def test_the_first_layout():
    old = {
        "source_data": REMOVE,
        "metric_config": {"evaluation_description": "Share right"},
        "generation_config": {"num_output_tokens": "64", "temperature": "0.0, 1.0", "subset": "easy"},
        "score_details.details": {"Sums - # eval": {"score": 20.0}},
        "detailed_evaluation_results_per_samples": [{"sample_id": "a", "input": "1+1", "response": "2"}],
    }
    record = eee_record(eee_result("Sums - EM", changes=old), changes={"source_data": ["https://example.invalid"]})
    claim = only_claim(record).claim
    assert (claim.benchmark.name, claim.benchmark.subset, claim.result.metric) == ("Sums", "easy", "EM")
    assert (claim.generation.max_tokens, claim.generation.temperature, claim.result.n) == (64, None, 20)
    assert claim.samples[0].output == "2"


def test_an_agent_and_a_judge():
    judges = {"judges": [{"model_info": {"id": "maker/judge"}}], "input_prompt": "Grade it."}
    arguments = {"agentic_eval_config": {"available_tools": [{"name": "sh"}]}, "eval_limits": {"time_limit": 9}}
    config = {"generation_args": arguments, "additional_details": {"agent_scaffold": "loop", "num_fewshot": "3"}}
    claim = only_claim(
        eee_record(eee_result(changes={"generation_config": config, "metric_config.llm_scoring": judges}))
    ).claim
    assert (claim.model.name, claim.model.scaffold, claim.protocol.tools) == ("maker/model-a", "loop", ("sh",))
    assert (claim.protocol.limits, claim.prompt.few_shot) == ({"time_limit": 9}, 3)
    assert (claim.scorer.judge.model, claim.scorer.judge.prompt) == ("maker/judge", "Grade it.")


@pytest.mark.parametrize("whole", ["Sums", "Overall"])
def test_parts_are_linked_to_their_whole(whole):
    claims = claims_in(eee_record(eee_result("French"), eee_result(whole), eee_result("Hindi")))
    assert [filed.part_of for filed in claims] == ["evaluation_results[1]", None, "evaluation_results[1]"]
    assert [filed.claim.benchmark.subset for filed in claims] == ["French", None, "Hindi"]


def test_a_converter_s_false_range_is_dropped_without_touching_other_claims():
    outside, inside = claims_in(eee_record(eee_result(score=9.2), eee_result(score=0.5)))
    assert (outside.claim.result.score, outside.claim.result.bounds) == (9.2, None)
    assert (concerns_of(outside), inside.claim.result.bounds) == ({("source_note", "result.maximum")}, (0, 1))


def test_a_leaderboard_s_split_is_not_the_benchmark_s():
    data = {"source_data.hf_repo": "board/leaderboard-contents", "source_data.hf_split": "train"}
    assert only_claim(eee_record(eee_result(changes=data))).claim.benchmark.split is None


def test_a_bad_result_hides_no_others():
    reading = read_results(eee_record(eee_result(score="high"), "text", eee_result()))
    assert [error.place for error in reading.errors] == ["evaluation_results[0].result.score", "evaluation_results[1]"]
    assert len(reading.claims) == 1


def test_marks_come_from_scores_and_only_for_a_mean(tmp_path):
    results = [eee_result(changes={"evaluation_result_id": m, "metric_config.metric_name": m}) for m in ("acc", "f1")]
    rows = [eee_row(n, n, evaluation_result_id=metric) for n in (0, 1) for metric in ("acc", "f1")]
    claims = claims_in(write_eee(tmp_path, eee_record(*results), rows))
    assert [[sample.success for sample in filed.claim.samples] for filed in claims] == [[False, True], [None, None]]


def test_the_checksum(tmp_path):
    record = write_eee(tmp_path, eee_record(), [eee_row(0, 0), eee_row(1, 1)])
    samples = tmp_path / "one_samples.jsonl"
    samples.write_bytes(samples.read_bytes().replace(b"\n", b"\r\n"))
    assert only_claim(record).concerns == ()
    samples.write_bytes(samples.read_bytes().replace(b"Answer: 0", b"Answer: 7"))
    assert concerns_of(only_claim(record)) == {("source_conflict", "samples")}
    samples.write_bytes(b'{"sample_id": ')
    reading = read_results(tmp_path)
    assert (len(reading.errors), concerns_of(reading.claims[0])) == (1, {("source_conflict", "samples")})
    samples.unlink()
    assert concerns_of(only_claim(record)) == {("source_note", "samples")}


def test_samples_in_another_folder_under_a_name_that_windows_changed(tmp_path):
    write_eee(tmp_path, eee_record(), [eee_row(0, 1)], path="rows/model:a.jsonl")
    (tmp_path / "rows").mkdir()
    (tmp_path / "one_samples.jsonl").rename(tmp_path / "rows/model_a.jsonl")
    assert len(only_claim(tmp_path).claim.samples) == 1
