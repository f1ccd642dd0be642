import openpyxl

import procure
from tests.support.bidding import bid
from tests.support.builders import AS_OF, write_json
from tests.support.reporting import draft, pdf_pages


def test_a_file_that_was_passed_over_is_named_in_the_decision_on_page_one_and_in_the_summary(suite, tmp_path):
    bids, out, declare = tmp_path / "bids", tmp_path / "out", {"vendor": "C", "model.base": "x"}
    bids.mkdir()
    write_json(bids / "a.json", bid(suite, "A", 30))
    (bids / "offer.docx").write_text("Our offer.", encoding="utf-8")
    passed_over, unused = notes = procure.compare(bids, suite=suite, declare=declare, as_of=AS_OF).notes
    assert ("offer.docx" in passed_over, "no claim is from C" in unused) == (True, True)

    assert draft(out, suite, bids, declare=declare).decision.notes == notes
    assert "offer.docx" in pdf_pages(out / "decision.pdf")[0]
    summary = openpyxl.load_workbook(out / "decision.xlsx")["Summary"]
    assert ("Bear in mind", passed_over) in [row[:2] for row in summary.iter_rows(values_only=True)]
