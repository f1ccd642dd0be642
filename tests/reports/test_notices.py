import io

import openpyxl

import procure
from procure.contract.cover import Cover
from procure.reports.paper.page import render_page
from procure.reports.workbook.book import render_workbook
from tests.support.bidding import bid
from tests.support.builders import AS_OF, write_json


def test_a_file_that_was_passed_over_is_named_in_the_decision_on_page_one_and_in_the_summary(suite, tmp_path):
    write_json(tmp_path / "a.json", bid(suite, "A", 30))
    (tmp_path / "bid-b.docx").write_text("Our offer.", encoding="utf-8")
    decision = procure.compare(tmp_path, suite=suite, declare={"vendor": "C", "model.base": "x"}, as_of=AS_OF)
    passed_over, unused = decision.notices
    assert ("bid-b.docx" in passed_over, "no claim is from C" in unused) == (True, True)

    cover = Cover(title="A test")
    assert passed_over in render_page(decision, cover, None, page_one_only=True)
    summary = openpyxl.load_workbook(io.BytesIO(render_workbook(decision, cover)))["Summary"]
    assert ("Bear in mind", passed_over) in [row[:2] for row in summary.iter_rows(values_only=True)]
