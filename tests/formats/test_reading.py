import hashlib
import json
import os
import struct
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import procure
from procure.files import limits
from procure.formats.reading import read_results
from tests.formats import logs
from tests.formats.logs import SECRET, claims_in, only_claim, only_error, zipped
from tests.support.builders import AS_OF, write_json

DOCUMENTS = {
    "eee": logs.eee_record(),
    "inspect": logs.inspect_log([logs.inspect_sample(0)], 1.0),
    "lm_eval": logs.lm_eval_results(),
    "lighteval": logs.lighteval_results(),
    "promptfoo": logs.promptfoo_output(
        [logs.promptfoo_row(0)], [{"id": "openai:model-a", "config": {"apiKey": SECRET}}]
    ),
    "hf": {"model-index": [{"name": "a", "results": [{"dataset": {"type": "b"}, "metrics": [{"value": 1}]}]}]},
    "procure.submission/1": {"claims": [{"result": {"score": 1}}]},
}


@pytest.mark.parametrize("format", DOCUMENTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_format_is_told_by_content_and_keeps_its_digest(format, encoding, tmp_path):
    data = json.dumps(DOCUMENTS[format]).encode(encoding)
    (tmp_path / "download.txt").write_bytes(data)
    for given_as in (tmp_path / "download.txt", tmp_path):
        sources = {(filed.source.format, filed.source.digest) for filed in claims_in(given_as)}
        assert sources == {(format, f"sha256:{hashlib.sha256(data).hexdigest()}")}


def test_keys_in_a_config_reach_no_output(tmp_path):
    step = {"solver": "agent", "params": {"api_key": "plain-words", "url": f"https://u:{SECRET}@example.invalid"}}
    failed = logs.inspect_sample(1, error={"message": f"Incorrect API key provided: {SECRET}"})
    log = logs.inspect_log([failed], 0, {"plan.steps": [step], "error": {"message": f"Bearer {SECRET}"}})
    by_url = logs.promptfoo_output([logs.promptfoo_row(0, provider="https://example.invalid/?key=plain-words")])
    report = procure.check([*DOCUMENTS.values(), log, by_url], as_of=AS_OF)
    everything = json.dumps(report.to_json()) + "".join(c.claim.model_dump_json() for c in report.claims)
    assert "example.invalid" in everything
    assert SECRET not in everything
    assert "plain-words" not in everything


def test_a_folder_gives_one_notice_for_unrelated_files_and_an_error_for_a_broken_one(tmp_path):
    write_json(tmp_path / "record.json", logs.eee_record())
    write_json(tmp_path / "config.json", {"layers": 2})
    for name, content in {"README.md": "# A", "weights.bin": "\0", "staff.csv": "who,role\na,b", "._x": "\0"}.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "cut.json").write_text('{"evaluation_results": [')
    reading = read_results(tmp_path)
    assert len(reading.claims) == 1
    assert [os.path.basename(error.file) for error in reading.errors] == ["cut.json"]  # noqa: PTH119
    (notice,) = reading.notes
    assert notice.startswith("Passed over 4 files")


def test_a_file_counts_once_however_often_it_is_given(tmp_path):
    path = write_json(tmp_path / "record.json", logs.eee_record())
    assert len(claims_in([path, tmp_path, tmp_path / "." / "record.json"])) == 1
    write_json(tmp_path / "copy.json", logs.eee_record())
    reading = read_results(tmp_path)
    assert len(reading.claims) == 1
    assert "same content" in reading.notes[0]


def test_progress_reaches_the_total(tmp_path):
    (tmp_path / "bid.zip").write_bytes(zipped(logs.helm_files()))
    steps = []
    claims_in(tmp_path, progress=lambda done, total: steps.append((done, total)))
    assert steps[-1] == (6, 6)


def test_companions_are_found_inside_nested_zips(tmp_path):
    inner = zipped({f"runs\\one\\{name}": content for name, content in logs.helm_files().items()})
    (tmp_path / "bid.zip").write_bytes(zipped({"inner.zip": inner, "__MACOSX/._inner.zip": b"\0"}))
    reading = read_results(tmp_path / "bid.zip")
    assert (reading.errors, reading.notes) == ([], [])
    assert len(reading.claims[0].claim.samples) == 2
    assert reading.claims[0].source.path.endswith("bid.zip/inner.zip/runs/one/stats.json")


def test_a_companion_alone_finds_its_main_file_or_says_so(tmp_path):
    results = logs.write_lm_eval(tmp_path, logs.lm_eval_results(), [logs.lm_eval_row(0), logs.lm_eval_row(1, False)])
    (samples,) = tmp_path.glob("samples_*")
    assert len(only_claim(samples).claim.samples) == 2
    assert len(only_claim([samples, results]).claim.samples) == 2
    results.unlink()
    assert "no result file beside it" in only_error(samples)


def test_neither_a_path_in_a_file_nor_a_link_leads_outside(tmp_path):
    (tmp_path / "bid").mkdir()
    logs.write_eee(tmp_path, logs.eee_record(), [logs.eee_row(0, 1)], path="../one_samples.jsonl")
    (tmp_path / "one.json").rename(tmp_path / "bid/one.json")
    (tmp_path / "bid/one_samples.jsonl").symlink_to(tmp_path / "one_samples.jsonl")
    (tmp_path / "bid/up").symlink_to(tmp_path)
    for given_as in (tmp_path / "bid", tmp_path / "bid/one.json"):
        assert only_claim(given_as).claim.samples is None
    assert "link to somewhere else" in read_results(tmp_path / "bid").notes[0]


def understated(data, size):
    """The archive's one member, with a false size in its index."""
    start = data.index(b"PK\1\2") + 24
    return data[:start] + struct.pack("<I", size) + data[start + 4 :]


def nested_zips(depth):
    return zipped({"a.zip": nested_zips(depth - 1)}) if depth else zipped({"a.json": logs.eee_record()})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b"", "is empty"),
        ("a.eval", b"", "is empty"),
        ("a.json", b'{"results": {"a": ', "cut off"),
        ("a.json", b"\x89PNG\0\0\1", "binary"),
        ("a.json", b'{"a": "\xff\xfa"}', "not valid UTF-8"),
        ("a.json", b"[" * 100_000, "nested deeper"),
        ("a.yaml", b"[" * 1000, "nested deeper"),
        ("a.json", b'{"a": 1}', "no known result format"),
        ("a.json", b"version https://git-lfs.example.invalid/spec", "Git LFS pointer"),
        ("a.pdf", b"%PDF-1.7", "is a PDF"),
        ("a.yaml", b"name: a\ntasks:\n- field_spec: {input: q}\n", "suite import"),
        ("a.json", b'{"evaluation_results": []}', "holds no result"),
        ("a.zip", zipped({"a.json": "{}"})[:-30], "cut-off zip"),
        ("a.zip", zipped({}), "holds no results"),
        ("a.zip", zipped({"../a.json": "{}"}), "outside its folder"),
        ("a.zip", zipped({"C:\\a.json": "{}"}), "outside its folder"),
        ("a.zip", zipped({"a.json": b" " * (limits.ALWAYS_UNPACKED + 1)}), "300 times its size"),
        ("a.zip", understated(zipped({"a.json": b" " * 100_000}), 10), "not the size"),
        ("a.zip", zipped({"a.json": "{}"}, zipfile.ZIP_BZIP2), "neither deflate nor zstd"),
        ("a.zip", nested_zips(3), "limit of 3 archives"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    message = only_error(tmp_path / name)
    assert cause in message
    assert name in message


def test_nested_archives_share_one_allowance(tmp_path):
    inner = zipped({"a.txt": b" " * (limits.ALWAYS_UNPACKED // 2 + 1)})
    (tmp_path / "a.zip").write_bytes(zipped({"a.zip": inner, "b.zip": inner}))
    assert "times its size" in only_error(tmp_path / "a.zip")


def test_too_many_values_are_refused_before_parsing(tmp_path, monkeypatch):
    monkeypatch.setattr("procure.files.json_text.MOST_JSON_VALUES", 100)
    assert "limit of 100 values" in only_error(write_json(tmp_path / "a.json", [{}] * 100))


def test_the_command_exits_2_and_still_reports_the_rest(cli, tmp_path):
    (tmp_path / "bid.zip").write_bytes(zipped({"good.json": logs.eee_record(), "bad.json": "{"}))
    done = cli("check", "bid.zip", "--json")
    assert done.returncode == 2
    assert "bid.zip/bad.json" in done.stderr
    assert len(json.loads(done.stdout)["claims"]) == 1


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, item in inner for found in [(*path, key), *places(item, (*path, key))]]


@pytest.mark.parametrize("format", DOCUMENTS)
@given(data=st.data(), odd=st.sampled_from([None, True, -1, 1e308, 10**30, "", "x", [], [[]], {}, {"a": []}]))
def test_any_value_in_any_place_gives_claims_or_an_error(format, data, odd):
    document = holder = json.loads(json.dumps(DOCUMENTS[format]))
    *parents, last = data.draw(st.sampled_from(places(document)))
    for key in parents:
        holder = holder[key]
    holder[last] = odd
    report = procure.check(document, as_of=AS_OF)
    assert report.claims or report.errors
    assert SECRET not in json.dumps(report.to_json(), allow_nan=False)


def test_of_two_copies_the_one_with_its_samples_counts(tmp_path):
    (tmp_path / "full").mkdir()
    results = logs.write_lm_eval(tmp_path / "full", logs.lm_eval_results(), [logs.lm_eval_row(0)])
    (tmp_path / "headline.json").write_bytes(results.read_bytes())
    assert only_claim(tmp_path).source.path == str(results)


@pytest.mark.parametrize(
    ("scorer", "judged"),
    [({"name": "numeric (no judge)"}, False), ({"name": "LLM judge"}, True), ({"method": "judge"}, True)],
)
def test_whether_a_claim_is_judged_survives_an_export(scorer, judged, tmp_path):
    given_claim = {"claims": [{"model": {"name": "a"}, "scorer": scorer, "result": {"score": 1}}]}
    procure.export(given_claim, tmp_path, to="eee")
    for results in (given_claim, tmp_path):
        (checked,) = procure.check(results, as_of=AS_OF).claims
        assert any(finding.code == "unpinned_judge" for finding in checked.findings) == judged


def test_the_parts_of_a_whole_that_cannot_be_read_stand_alone():
    reading = read_results(logs.lighteval_results({"results.all.em": "high"}))
    assert len(reading.errors) == 1
    assert [filed.claim.result.score for filed in reading.claims if filed.part_of is None] == [0.6]


@pytest.mark.parametrize(
    "document", [{"claims": [{}, {}]}, logs.lighteval_results(), logs.eee_record(logs.eee_result(), logs.eee_result())]
)
def test_scores_have_a_limit_in_every_format(document, monkeypatch):
    monkeypatch.setattr("procure.formats.base.MOST_SCORES", 1)
    assert "limit of 1 scores" in only_error(document)


def test_marks_have_a_limit_in_submissions_and_where_results_share_samples(tmp_path, monkeypatch):
    monkeypatch.setattr("procure.formats.base.MOST_MARKS", 3)
    record = logs.eee_record(logs.eee_result(), logs.eee_result())
    assert "limit of 3 marks" in only_error(logs.write_eee(tmp_path, record, [logs.eee_row(0, 1), logs.eee_row(1, 1)]))
    assert "limit of 3 marks" in only_error({"claims": [{"samples": [{}, {}]}] * 2})


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode in a file's name")
def test_a_name_that_is_not_unicode_can_be_stored(tmp_path):
    write_json(tmp_path / os.fsdecode(b"caf\xe9.json"), {"claims": [{}]})
    assert only_claim(tmp_path).source.path.endswith("caf?.json")
