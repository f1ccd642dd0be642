"""The list of answers that lets an auditor add the figures up again."""

import openpyxl
import pytest

import procure
from tests.support.bidding import bid
from tests.support.builders import AS_OF, locked_suite, sample_for, sum_tasks
from tests.support.certificates import officer, write_p12


def answers_behind(folder, suite, *bids):
    key, certificate = write_p12(folder / "key.p12", officer()), folder / "signer.pem"
    certificate.write_text(officer().certificate_pem, encoding="ascii")
    report = procure.report(bids, suite=suite, output=folder / "report", key=key, pdf=False, as_of=AS_OF)
    assert procure.verify(report.folder, trust=certificate, answers=folder / "answers.xlsx").ok
    headings, *rows = openpyxl.load_workbook(folder / "answers.xlsx").active.iter_rows(min_row=2)
    return report.decision, [{h.value: cell for h, cell in zip(headings, row, strict=True)} for row in rows]


def test_the_rows_add_up_to_each_score_and_cost(tmp_path):
    suite = locked_suite(tmp_path / "sums", {"protocol.attempts": 2}, sum_tasks(10))
    bids = []
    for name, right, price in (("A", 6, 1), ("B", 3, 7)):
        offer = bid(suite, name, right, price, {"protocol.attempts": 2, "result": {}})
        offer["claims"][0]["samples"] = [
            sample_for(task, number < right + attempt, f"model-{name.lower()}", attempt=attempt, success=None)
            for number, task in enumerate(suite.tasks)
            for attempt in (1, 2)
        ]
        bids.append(offer)
    decision, rows = answers_behind(tmp_path, suite, *bids)
    for candidate, successes in zip(decision.candidates, (8, 5), strict=True):
        own, result = [row for row in rows if row["Bid"].value == candidate.label], candidate.suites["sums"]
        assert sum(row["Counts as a pass"].value for row in own) == result.successes == successes
        assert sum(row["Cost"].value for row in own) == pytest.approx(float(result.total_cost))


def test_a_missing_task_has_a_row_and_an_output_stays_text(tmp_path, suite):
    offer = bid(suite, "A", 40)
    del offer["claims"][0]["samples"][0]
    offer["claims"][0]["samples"][0]["output"] = "=1+1"
    _, rows = answers_behind(tmp_path, suite, offer)
    assert (len(rows), rows[0]["Status"].value, rows[0]["Counts as a pass"].value) == (40, "not_run", 0)
    assert (rows[1]["Output"].value, rows[1]["Output"].data_type) == ("=1+1", "s")


def test_nothing_is_listed_from_changed_evidence_or_written_among_the_signed_files(tmp_path, suite):
    answers_behind(tmp_path, suite, bid(suite, "A", 30))
    with pytest.raises(procure.InputError, match="among the signed files"):
        procure.verify(tmp_path / "report", answers=tmp_path / "report/decision.xlsx")
    with (tmp_path / "report/evidence.zip").open("ab") as archive:
        archive.write(b" ")
    found = procure.verify(tmp_path / "report", answers=tmp_path / "again.xlsx")
    assert (found.ok, (tmp_path / "again.xlsx").exists()) == (False, False)
    assert "not written" in found.notes[-1]
