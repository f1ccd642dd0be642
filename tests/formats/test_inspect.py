import json
import struct
import sys
import zipfile
import zlib

import pytest

import procure
from tests.formats.logs import (
    answer,
    claims_in,
    concerns_of,
    inspect_log,
    inspect_sample,
    inspect_score,
    model_event,
    only_claim,
    only_error,
    question,
    zipped,
)
from tests.support.builders import AS_OF, REMOVE, found

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TWO = [inspect_sample(0), inspect_sample(1, "I")]


def zstd_zipped(files):
    """Each member in two frames, as Inspect writes large ones."""
    plain = {name: json.dumps(content).encode() for name, content in files.items()}
    packed = {name: zstd.compress(data[:9]) + zstd.compress(data[9:]) for name, data in plain.items()}
    archive = bytearray(zipped(packed, zipfile.ZIP_STORED))
    entry = 0
    for data in plain.values():
        entry = archive.index(b"PK\1\2", entry + 1)
        struct.pack_into("<H", archive, entry + 10, 93)
        struct.pack_into("<I", archive, entry + 16, zlib.crc32(data))
        struct.pack_into("<I", archive, entry + 24, len(data))
    return bytes(archive)


def findings(log):
    return found(procure.check(log, policy="minimal", as_of=AS_OF).claims[0]) - {("suite_not_checked", None)}


@pytest.mark.parametrize("pack", [zipped, zstd_zipped])
def test_an_archive_reads_as_the_json_does(pack, tmp_path):
    members = {f"samples/{sample['id']}_epoch_1.json": sample for sample in reversed(TWO)}
    (tmp_path / "a.eval").write_bytes(pack(members | {"header.json": inspect_log(TWO, 0.5, {"samples": REMOVE})}))
    claim = only_claim(tmp_path / "a.eval").claim
    assert claim == only_claim(inspect_log(TWO, 0.5)).claim
    assert (claim.model.version, claim.result.unit, claim.result.n, claim.result.stderr) == (
        "2026-10-27",
        "proportion",
        2,
        0.25,
    )
    assert (claim.prompt.system, claim.prompt.template, claim.protocol.tools) == ("", "{{ input }}", ())


def test_a_chunked_sample_in_a_log_that_was_never_finished(tmp_path):
    event = model_event([], input_refs=[[0, 1]])
    members = {
        "_journal/start.json": inspect_log(TWO, 0, dict.fromkeys(("samples", "results", "status"), REMOVE)),
        "samples/1_epoch_1/sample.json": inspect_sample(0, events=[]),
        "samples/1_epoch_1/events/0.json": [event],
        "samples/1_epoch_1/messages/0.json": [{"role": "user", "content": "attachment://0"}],
        "samples/1_epoch_1/attachments/0.json": [question(0)],
    }
    (tmp_path / "a.eval").write_bytes(zipped(members))
    claim = only_claim(tmp_path / "a.eval").claim
    assert (claim.run_status, claim.result.score, claim.samples[0].messages[0].content) == (
        "started",
        None,
        question(0),
    )


@pytest.mark.parametrize(
    ("reducer", "score", "repeats", "attempts", "metric"),
    [("mean", 0.5, 3, 1, "accuracy"), ("max", 1.0, 1, 3, "accuracy"), ("mode", 0.5, 3, 3, "accuracy (mode)")],
)
def test_epochs(reducer, score, repeats, attempts, metric):
    samples = [
        inspect_sample(n, value, epoch=k) for n, marks in enumerate(["CCI", "IIC"]) for k, value in enumerate(marks, 1)
    ]
    log = inspect_log(samples, score, {"eval.config": {"epochs": 3, "epochs_reducer": [reducer]}})
    claim = only_claim(log).claim
    assert (claim.result.n, claim.protocol.repeats, claim.protocol.attempts) == (2, repeats, attempts)
    assert claim.result.metric == metric
    assert findings(log) == set()


@pytest.mark.parametrize(
    ("values", "score", "unit"),
    [("CI", 50, "percent"), ("CP", 0.75, "proportion"), (["9", "1"], 5, None), ([0.2, 0.4], 0.3, None)],
)
def test_only_the_marks_establish_a_unit(values, score, unit):
    log = inspect_log([inspect_sample(n, value) for n, value in enumerate(values)], score)
    assert (only_claim(log).claim.result.unit, findings(log)) == (unit, set())


def test_a_raised_headline_is_caught():
    assert findings(inspect_log(TWO, 1.0)) == {("score_mismatch", "result.score")}


def test_several_scorers_and_the_judge_that_was_called():
    grading = [
        {"event": "span_begin", "type": "scorer", "name": "rubric", "id": "s"},
        model_event([("user", "Grade it.")], model="other/judge", config={"temperature": 1}),
        {"event": "span_end", "id": "s"},
    ]
    sample = inspect_sample(0, scores={"match": {"value": "C"}, "rubric": {"value": {"tone": 0}}})
    sample["events"] += grading
    scores = [inspect_score(1.0), inspect_score(0.0, "tone", scorer="rubric")]
    plain, judged = (filed.claim for filed in claims_in(inspect_log([sample], 1, {"results.scores": scores})))
    assert (plain.scorer.judge, plain.samples[0].success, plain.generation.temperature) == (None, True, 0)
    assert (judged.result.metric, judged.samples[0].success) == ("tone accuracy", False)
    assert (judged.scorer.judge.model, judged.scorer.judge.version) == ("other/judge", "2026-10-27")
    assert judged.samples[0].usage.input_tokens == 20


def test_with_no_grader_named_the_model_grades_itself():
    log = inspect_log(TWO, 0, {"samples": [], "results.scores": [inspect_score(0.5, "model_graded_qa")]})
    assert ("self_judged", "scorer.judge.model") in findings(log)


def test_grouped_metrics_are_parts_of_all():
    metrics = {name: {"value": 0.5} for name in ("easy", "hard", "all")}
    claims = claims_in(inspect_log(TWO, 0, {"results.scores": [inspect_score(0, metrics=metrics)]}))
    assert [(f.claim.benchmark.subset, f.claim.result.n, bool(f.part_of)) for f in claims] == [
        ("easy", None, True),
        ("hard", None, True),
        (None, 2, False),
    ]


def test_tools_and_limits():
    sample = inspect_sample(0, events=[model_event([("user", "Go.")], tools=[{"name": "sh"}])], limit={"type": "token"})
    filed = only_claim(inspect_log([sample], 1, {"eval.config.token_limit": 900}))
    assert (filed.claim.protocol.tools, filed.claim.protocol.limits) == (("sh",), {"token_limit": 900})
    assert (filed.claim.samples[0].status, concerns_of(filed)) == ("truncated", {("source_note", "protocol.limits")})


@pytest.mark.parametrize(
    ("second", "changes", "finding"),
    [
        (inspect_sample(1, error={"message": "timed out"}, scores={}), {}, ("score_mismatch", "result.score")),
        (inspect_sample(1, float("nan")), {}, ("incomplete_run", "samples.success")),
        (inspect_sample(1), {"samples": [], "results.completed_samples": 1}, ("incomplete_run", "result.n")),
        (inspect_sample(1), {"status": "cancelled"}, ("incomplete_run", "run_status")),
        (inspect_sample(1), {"status": "error", "results": REMOVE}, ("missing_field", "result.score")),
        (inspect_sample(1), {"eval.dataset.samples": 50}, ("incomplete_run", "result.n")),
        (inspect_sample(1), {"invalidated": True}, ("source_conflict", "samples")),
    ],
)
def test_a_perfect_score_on_less_than_the_whole_run_is_not_comparable(second, changes, finding):
    (checked,) = procure.check(inspect_log([TWO[0], second], 1.0, changes), policy="minimal", as_of=AS_OF).claims
    assert finding in found(checked, "blocking")


@pytest.mark.parametrize(
    ("total", "expected"), [(130, (100, 30)), (170, (140, 30)), (150, (100, 50)), (190, (140, 50))]
)
def test_cached_and_reasoning_tokens_are_counted_once(total, expected):
    usage = {"input_tokens": 100, "output_tokens": 30, "input_tokens_cache_read": 40, "reasoning_tokens": 20}
    sample = inspect_sample(0, events=[model_event([], output={"usage": usage | {"total_tokens": total}})])
    counted = only_claim(inspect_log([sample], 1)).claim.samples[0].usage
    assert (counted.input_tokens, counted.output_tokens) == expected


def test_a_task_s_own_values_and_metrics_accuse_nobody():
    samples = [inspect_sample(0, "right"), inspect_sample(1, "I")]
    metrics = {"accuracy": {"value": 0.5}, "loose_acc": {"value": 0.7}, "loose_stderr": {"value": 0.1}}
    log = inspect_log(samples, 0, {"results.scores": [inspect_score(0, metrics=metrics)]})
    assert findings(log) == set()
    assert [(f.claim.result.metric, f.claim.result.stderr) for f in claims_in(log)] == [
        ("accuracy", None),
        ("loose_acc", 0.1),
    ]


def call_answering(text, prompt):
    return model_event([("user", prompt)], output={"choices": [{"message": {"content": text}}]})


def test_an_answer_that_a_solver_put_in_is_not_the_model_s():
    sample = inspect_sample(0, events=[call_answering(answer(0, right=False), question(0))])
    filed = only_claim(inspect_log([sample], 1.0))
    assert filed.claim.samples[0].output == answer(0, right=False)
    assert concerns_of(filed) == {("source_note", "samples.output")}


def test_the_prompt_is_that_of_the_call_whose_answer_was_kept():
    events = [call_answering(answer(0), "Say 7."), call_answering(answer(0, right=False), question(0))]
    filed = only_claim(inspect_log([inspect_sample(0, events=events)], 1.0))
    assert (filed.claim.samples[0].messages[0].content, filed.concerns) == ("Say 7.", ())


def test_tries_are_counted_after_a_first_call_with_another_prompt():
    events = [call_answering("Hello.", "Hello?"), *[call_answering(answer(0), question(0))] * 3]
    assert only_claim(inspect_log([inspect_sample(0, events=events)], 1.0)).claim.protocol.attempts == 3


def test_picking_the_best_of_several_and_editing_marks_are_seen():
    event = model_event([("user", question(0))], config={"best_of": 5})
    sample = inspect_sample(0, events=[event], scores={"match": {"value": "C", "history": [{"value": "I"}]}})
    filed = only_claim(inspect_log([sample], 1.0))
    assert (filed.claim.generation.best_of, concerns_of(filed)) == (5, {("source_note", "samples.success")})


@pytest.mark.parametrize("totals", [("accuracy", "all"), ("all",)])
def test_a_total_over_groups_counts_once_and_has_a_unit(totals):
    metrics = {name: {"value": value} for name, value in ({"odd": 0, "even": 1} | dict.fromkeys(totals, 0.5)).items()}
    changes = {"results.scores": [inspect_score(0.5, metrics=metrics)]}
    *parts, whole = claims_in(inspect_log([inspect_sample(0), inspect_sample(1, "I")], 0.5, changes))
    assert (whole.claim.result.unit, [part.part_of for part in parts]) == ("proportion", [whole.place] * 2)


def test_pass_at_k_gives_nothing_for_part_marks():
    changes = {"eval.config.epochs": 2, "results.scores": [inspect_score(0.0, reducer="pass_at_1")]}
    filed = only_claim(inspect_log([inspect_sample(0, "P", epoch=epoch) for epoch in (1, 2)], 0, changes))
    assert [sample.success for sample in filed.claim.samples] == [False, False]


def test_scores_times_samples_has_a_limit():
    changes = {"results.scores": [inspect_score(1.0)] * 5001}
    assert "2,000,000 marks" in only_error(inspect_log([inspect_sample(n) for n in range(500)], 1.0, changes))


def test_a_prompt_that_references_spell_out_has_a_limit():
    event = model_event([], input_refs=[[0, 1]] * 20_001)
    sample = inspect_sample(0, events=[event], events_data={"messages": [{"role": "user", "content": "Go."}]})
    assert "<object 1>: a sample's prompt is longer than the limit of 20,000 turns" in only_error(
        inspect_log([sample], 1)
    )
