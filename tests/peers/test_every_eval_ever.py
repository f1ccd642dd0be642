import json

import pytest

from procure import export
from procure.formats.reading import read_results
from tests.support.builders import claim_for, submission

pytestmark = pytest.mark.peer


def assert_valid(peer, folder, files):
    done = peer("every_eval_ever", "validate", "--format", "json", *files, cwd=folder)
    assert [report["valid"] for report in json.loads(done.stdout)] == [True] * len(files)


def test_the_validator_accepts_an_export(peer, suite, tmp_path):
    odd = {"scorer.judge": {"model": "judge-a"}, "benchmark.name": "data", "result.score": 7, "protocol.tools": ["sh"]}
    claims = [claim_for(suite), claim_for(suite, odd, model="../con:x/a b."), claim_for(suite, model="unknown/x")]
    done = export(submission(*claims), tmp_path, to="eee")
    assert done.count == 3
    assert_valid(peer, tmp_path, done.files)


def test_the_validator_accepts_exports_of_public_files(peer, shared, tmp_path):
    done = export([path for path in (shared / "data/results").iterdir() if path.is_dir()], tmp_path, to="eee")
    assert done.count > 3000
    assert_valid(peer, tmp_path, done.files)


@pytest.mark.parametrize(
    ("converter", "source"),
    [("inspect", "inspect/epochs3_graded/*.eval"), ("lm_eval", "lm_eval/v0413_group_limit/results_*.json")],
)
def test_its_own_conversions_give_the_scores_of_the_logs(converter, source, peer, shared, tmp_path):
    (log,) = (shared / "data/results").glob(source)
    samples = ["--include_samples"] if converter == "lm_eval" else []
    peer("every_eval_ever", "convert", converter, "--log_path", log, "--output_dir", "data", *samples, cwd=tmp_path)

    converted, direct = read_results(tmp_path / "data"), read_results(log)

    def facts(reading):
        return {(f.claim.result.score, len(f.claim.samples)) for f in reading.claims if f.claim.samples}

    assert not converted.errors
    assert facts(converted)
    assert facts(converted) <= facts(direct)
    assert not [concern for filed in converted.claims for concern in filed.concerns]
