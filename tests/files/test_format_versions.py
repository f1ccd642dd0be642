"""Each stored file carries a format version, and one from a newer release says so."""

import openpyxl
import pytest

import procure
from tests.formats.logs import only_error
from tests.support.builders import AS_OF, claim_for, locked_suite, submission

NEWER = "from a newer version of procure.*Upgrade procure"


@pytest.mark.parametrize("use", [procure.load_suite, procure.verify_suite, procure.lock_suite])
@pytest.mark.parametrize(("name", "format"), [("suite.yaml", "procure.suite/"), ("suite.lock", "procure.lock/")])
def test_a_newer_suite_is_not_called_broken(use, name, format, tmp_path):
    locked_suite(tmp_path)
    text = (tmp_path / name).read_text(encoding="utf-8")
    (tmp_path / name).write_text(text.replace(f"{format}1", f"{format}2"), encoding="utf-8")
    with pytest.raises(procure.InputError, match=NEWER):
        use(tmp_path)


def test_a_newer_submission():
    assert "from a newer version of procure" in only_error({"format": "procure.submission/2", "bids": []})
    assert "newer" not in only_error({"format": "procure.submission/one", "claims": []})


def test_a_newer_declaration_or_policy(suite, tmp_path):
    bid = submission(claim_for(suite))
    with pytest.raises(procure.InputError, match=NEWER):
        procure.check(bid, declare={"format": "procure.declaration/2", "novel": 1}, as_of=AS_OF)
    (tmp_path / "p.yaml").write_bytes(b"format: procure.policy/2\nnovel: 1\n")
    with pytest.raises(procure.InputError, match=NEWER):
        procure.load_policy(tmp_path / "p.yaml")


def test_a_newer_response_form_with_fields_that_are_not_known(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "procure-form"
    for row in (("Field", "Your answer"), ("model.novel", "x"), ("format", "procure.form/2")):
        book.active.append(row)
    book.save(tmp_path / "form.xlsx")
    assert "from a newer version of procure" in only_error(tmp_path / "form.xlsx")
