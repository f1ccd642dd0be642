import json
import re

import pytest

import procure
from tests.support.builders import AS_OF, REMOVE, check_one, claim_for, found, locked_suite, submission, write_json

GAPS = {"generation.temperature": REMOVE, "harness.version": "unknown", "prompt.system": REMOVE}


def test_the_request_form_comes_back_as_a_declaration(suite, suite_folder, tmp_path, cli):
    write_json(tmp_path / "bid.json", submission(claim_for(suite, GAPS)))
    check = ["check", "bid.json", "--suite", suite_folder, "--policy", "strict", "--as-of", AS_OF]
    assert cli(*check, "--request", "form.yaml").returncode == 1
    form = (tmp_path / "form.yaml").read_text()
    assert {line.strip() for line in form.splitlines() if line.startswith(" " * 6) and "#" not in line} == {
        f"{path}:" for path in GAPS
    }
    assert cli(*check, "--declare", "form.yaml").returncode == 1

    for path, value in zip(GAPS, ("0", "1.10", '""'), strict=True):
        form = form.replace(f"{path}:", f"{path}: {value}")
    (tmp_path / "form.yaml").write_text(form)
    done = cli(*check, "--declare", "form.yaml", "--json")
    entry = json.loads(done.stdout)["claims"][0]
    assert (done.returncode, set(entry["declared"]), entry["claim"]["harness"]["version"]) == (0, set(GAPS), "1.10")

    assert cli(*check, "--request", "form.yaml").returncode == 2
    assert (tmp_path / "form.yaml").read_text() == form


def test_the_form_can_be_json(suite, tmp_path):
    bid = submission(claim_for(suite, {"run_date": REMOVE}))
    procure.write_request(procure.check(bid, suite=suite, as_of=AS_OF), tmp_path / "form.json")
    form = json.loads((tmp_path / "form.json").read_text())
    assert form["claims"][0]["fields"] == {"run_date": None}
    form["claims"][0]["fields"]["run_date"] = "Dec 1st, 2026"
    assert procure.check(bid, suite=suite, as_of=AS_OF, declare=form).ok


def test_a_declaration_never_overrides_a_recorded_value(suite):
    checked = check_one(
        claim_for(suite, {"generation.temperature": 0.7}), suite, declare={"generation": {"temperature": 0}}
    )
    assert checked.claim.generation.temperature == 0.7
    assert found(checked, "blocking") == {
        (code, "generation.temperature") for code in ("declaration_conflict", "config_mismatch")
    }


def test_repeating_a_recorded_value_is_no_conflict(suite):
    checked = check_one(
        claim_for(suite), suite, declare={"generation.temperature": "0.0", "run_date": "2026-12-01T10:00Z"}
    )
    assert (checked.findings, checked.filed.declared) == ((), ())


def test_a_declared_value_is_checked_like_any_other(suite):
    claim = claim_for(suite, {"generation.temperature": REMOVE})
    assert found(check_one(claim, suite, declare={"generation.temperature": 1})) == {
        ("config_mismatch", "generation.temperature")
    }
    assert found(check_one(claim, suite, declare={"generation.temperature": "TBD"})) == {
        ("missing_field", "generation.temperature")
    }


def test_one_vendors_declaration_does_not_fill_anothers_gaps(suite):
    claim = claim_for(suite, {"run_date": REMOVE})
    declaration = {"vendor": "vendor b", "fields": {"run_date": "2026-12-01"}}
    report = procure.check(
        [submission(claim), submission(claim, vendor="Vendor B")], suite=suite, as_of=AS_OF, declare=declaration
    )
    assert [checked.comparable for checked in report.claims] == [False, True]


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ({"generation.temprature": 0}, 'Did you mean "generation.temperature"'),
        ({"generation.temperature": "warm"}, "should be a number"),
        ({"samples": []}, "samples cannot be declared"),
        ({"claims": [{"id": "0123456789ab", "fields": {}}]}, "other claims"),
        ({"format": "procure.declaration/2"}, "Upgrade"),
    ],
)
def test_a_bad_declaration_is_refused(suite, declaration, message):
    with pytest.raises(procure.InputError, match=message):
        check_one(claim_for(suite), suite, declare=declaration)


def test_copying_what_the_form_says_is_required_settles_it(tmp_path):
    system = "Rules:\n  - Add.  Then stop.\u2028" + "Be brief. " * 20
    suite = locked_suite(tmp_path / "sums", {"prompt.system": system, "generation.stop": ["Q:", "\n\n"]})
    gaps = dict.fromkeys(("prompt.system", "protocol.tools", "prompt.few_shot", "benchmark.revision"), REMOVE)
    claim, form = claim_for(suite, gaps), tmp_path / "form.yaml"
    for sample in claim["samples"]:
        del sample["usage"]
    options = {"suite": suite, "policy": "strict", "as_of": AS_OF}
    procure.write_request(procure.check(submission(claim), **options), form)
    filled, copied = re.subn(r"requires: (.*)\n(.*:)", r"\n\2 \1", form.read_text(encoding="utf-8"))
    form.write_text(filled, encoding="utf-8")
    assert (copied, procure.check(submission(claim), declare=form, **options).ok) == (5, True)
