import json

import procure
from tests.support.builders import claim_for, submission, write_json


def test_the_same_outputs_marked_differently_point_to_the_scorer(suite):
    lenient = claim_for(suite, {"scorer.version": "2"})
    lenient["samples"][-1]["success"] = True
    diff = procure.diff(submission(claim_for(suite)), submission(lenient))
    assert [(s.field, s.a, s.b) for s in diff.settings] == [("scorer.version", "1", "2")]
    assert [(flip.task_id, flip.a, flip.b, flip.cause) for flip in diff.flips] == [("t039", 0, 1, "scorer")]


def test_other_outputs_point_to_the_model(suite):
    diff = procure.diff(submission(claim_for(suite)), submission(claim_for(suite, right=28)))
    assert [(flip.task_id, flip.cause) for flip in diff.flips] == [("t028", "output"), ("t029", "output")]
    assert "the model or its settings" in diff.conclusion


def test_a_claim_against_a_suite_either_way_round(suite, suite_folder):
    claim = claim_for(suite, {"generation.max_tokens": 900, "generation.top_p": 0.5})
    del claim["samples"][0]
    diff = procure.diff(submission(claim), suite_folder)
    assert [(s.field, s.a, s.b) for s in diff.settings] == [
        ("generation.max_tokens", 900, 400),
        ("generation.top_p", 0.5, None),
    ]
    assert diff.only_in_b == ("t000",)
    assert procure.diff(suite, submission(claim)) == diff.swapped()


def test_one_of_several_claims_is_chosen_by_number(suite, tmp_path, cli):
    write_json(tmp_path / "two.json", submission(claim_for(suite), claim_for(suite, right=29)))
    refused = cli("diff", "two.json", "two.json#2")
    assert (refused.returncode, "FILE#N" in refused.stderr) == (2, True)
    assert "t029" in cli("diff", "two.json#1", "two.json#2").stdout
    assert len(json.loads(cli("diff", "two.json#1", "two.json#2", "--json").stdout)["flips"]) == 1
