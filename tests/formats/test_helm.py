from tests.formats.logs import claims_in, concerns_of, helm_files, only_error
from tests.support.builders import write_json


def write_run(folder, files):
    for name, content in files.items():
        write_json(folder / name, content)
    return folder


def test_splits_and_perturbations_are_told_apart(tmp_path):
    test, valid, worst = claims_in(write_run(tmp_path, helm_files()))
    assert [(f.claim.benchmark.split, f.claim.result.score, f.claim.result.n) for f in (test, valid, worst)] == [
        ("test", 0.5, 2),
        ("valid", 1.0, 1),
        ("test", 0.0, 2),
    ]
    assert (worst.part_of, worst.claim.samples) == (test.place, None)
    assert [sample.success for sample in test.claim.samples] == [True, False]
    assert (test.claim.prompt.few_shot, test.claim.result.stderr, test.concerns) == (0, None, ())


def test_a_run_that_reached_its_cap_is_noted(tmp_path):
    files = helm_files()
    files["run_spec.json"]["adapter_spec"]["max_eval_instances"] = 3
    assert concerns_of(claims_in(write_run(tmp_path, files))[0]) == {("incomplete_run", "result.n")}


def test_a_run_spec_alone(tmp_path):
    assert "no stats.json" in only_error(write_run(tmp_path, {"run_spec.json": helm_files()["run_spec.json"]}))
