"""The forms of a vendor who has only a spreadsheet program."""

import openpyxl
import pytest

import procure
from tests.support.bidding import bid
from tests.support.builders import AS_OF, REMOVE, locked_suite, write_json
from tests.support.tendering import fill_form, fill_request, locked_tender

GAPS = dict.fromkeys(("harness.version", "protocol.tools", "prompt.system"), REMOVE)


def check(file, suite, **options):
    return procure.check(file, suite=suite, policy="strict", as_of=AS_OF, **options)


@pytest.mark.parametrize(("tools", "system"), [("(none)", "(None)"), ("[]", '""')])
def test_a_request_in_excel_is_read_back(tmp_path, suite, tools, system):
    file, form = write_json(tmp_path / "a.json", bid(suite, "A", 30, changes=GAPS)), tmp_path / "form.xlsx"
    for _ in range(2):  # a blank form may be replaced
        assert procure.write_request(check(file, suite), form) == ["A"]
    fill_request(form, {"harness.version": "1.10", "protocol.tools": tools, "prompt.system": system})
    (checked,) = check(file, suite, declare=form).claims
    assert (checked.verdict, checked.claim.harness.version) == ("comparable", "1.10")
    with pytest.raises(procure.InputError, match="already holds answers"):
        procure.write_request(check(file, suite), form)


def test_a_vendor_s_name_is_no_formula_in_a_request(tmp_path, suite):
    procure.write_request(check(bid(suite, "=1+1", 30, changes=GAPS), suite), tmp_path / "form.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "form.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if "=1+1" in str(cell.value)} == {"s"}


def test_a_tender_asks_for_the_prices_that_a_bid_lacks(tmp_path, suite, suite_folder):
    tender, form = locked_tender(tmp_path / "tender", suite_folder), tmp_path / "form.xlsx"
    tender.submit(write_json(tmp_path / "a.json", bid(suite, "A", 30, price=None)))
    procure.write_request(tender.check(), form)
    tender.clarify(fill_request(form, {"prices.currency": "usd", "prices.input": "$0.50", "prices.output": "2 USD"}))
    assert str(tender.compare().winner.overall.cost_per_task) == "0.00009"


def test_a_price_in_another_currency_s_sign_is_refused(tmp_path, suite, suite_folder):
    locked_tender(tmp_path / "tender", suite_folder).pack(tmp_path / "pack", pdf=False)
    prices = {"prices.currency": "USD", "prices.input": "€0.50"}
    form = fill_form(tmp_path / "pack/response-form-sums.xlsx", tmp_path / "a.xlsx", prices, {})
    assert "prices.input" in str(check(form, suite).errors[0])


def test_a_bid_that_cannot_be_read_can_still_get_a_receipt(tmp_path, suite, suite_folder):
    tender, paper = locked_tender(tmp_path / "tender", suite_folder), tmp_path / "bid.pdf"
    paper.write_bytes(b"%PDF-1.7 invented")
    readable = write_json(tmp_path / "a.json", bid(suite, "A", 30))
    with pytest.raises(procure.InputError, match="--unreadable"):
        tender.submit(paper, vendor="B")
    with pytest.raises(procure.InputError, match="can be read"):
        tender.submit(readable, vendor="A", unreadable=True)
    tender.submit(readable)
    receipt = tender.submit(paper, vendor="B", unreadable=True)
    late = tender.compare().candidates[1]
    assert (late.label, late.verdict, "is a PDF" in late.outcome) == ("B", "non_comparable", True)
    assert (len(late.findings), str(tmp_path) in str(late.findings)) == (1, False)
    tender.submit(write_json(tmp_path / "b.json", bid(suite, "B", 40)), supersedes=receipt.id)
    assert [candidate.label for candidate in tender.compare().candidates] == ["B", "A"]


def test_a_request_shows_what_the_suite_locks(tmp_path, suite):
    procure.write_request(
        check(bid(suite, "A", 30, changes={"benchmark.revision": REMOVE}), suite), tmp_path / "f.xlsx"
    )
    rows = {row[0]: row[2] for row in openpyxl.load_workbook(tmp_path / "f.xlsx").active.values}
    assert rows["benchmark.revision"] == "r1"


def test_a_slip_in_a_clarification_is_corrected_in_plain_view(tmp_path, suite, suite_folder):
    tender, form = locked_tender(tmp_path / "tender", suite_folder), tmp_path / "form.xlsx"
    tender.submit(write_json(tmp_path / "a.json", bid(suite, "A", 30, changes={"generation.max_tokens": REMOVE})))
    procure.write_request(tender.check(), form)
    slip = tender.clarify(fill_request(form, {"generation.max_tokens": "40"}))
    assert not tender.check().ok
    again = tender.clarify(fill_request(form, {"generation.max_tokens": "40.0"}))
    tender.withdraw(again.id, reason="It says the same.")
    with pytest.raises(procure.InputError, match=f"withdraw` on {slip.id}"):
        tender.clarify(fill_request(form, {"generation.max_tokens": "400"}))
    tender.withdraw(slip.id, reason="A zero was left out.")
    tender.clarify(form)
    recommendation = tender.compare().recommendation
    assert recommendation.vendor == "A"
    assert f"The clarification {slip.id} of A was withdrawn: A zero was left out." in recommendation.caveats


def test_the_response_form_holds_what_is_sent_before_each_task(tmp_path):
    prompt = {"prompt.system": "Add.", "prompt.few_shot": [{"input": "1+1?", "target": "2"}]}
    locked_suite(tmp_path / "sums", prompt)
    locked_tender(tmp_path / "tender", tmp_path / "sums").pack(tmp_path / "pack", pdf=False)
    sheet = openpyxl.load_workbook(tmp_path / "pack/response-form-sums.xlsx")["Send first"]
    assert list(sheet.values)[2:] == [("system", "Add."), ("user", "1+1?"), ("assistant", "2")]


def test_no_part_of_an_unreadable_bid_is_ranked_and_no_secret_leaves_it(tmp_path, suite, suite_folder):
    tender, offer = locked_tender(tmp_path / "tender", suite_folder), bid(suite, "A", 39)
    offer["claims"].insert(0, offer["claims"][0] | {"run_date": "api_key=sk-invented0123456789abcdef"})
    tender.submit(write_json(tmp_path / "a.json", offer), vendor="A", unreadable=True)
    decision = tender.compare()
    assert ([c.verdict for c in decision.candidates], "sk-invented" in str(decision)) == (["non_comparable"], False)


def test_a_request_asks_for_each_rate_that_the_token_counts_need(tmp_path, suite):
    cached, form = bid(suite, "A", 30), tmp_path / "form.xlsx"
    assert procure.write_request(check(cached, suite), form) == []
    cached["claims"][0]["prices"].pop("cached_input", None)
    cached["claims"][0]["samples"][3]["usage"]["cached_input_tokens"] = 10
    assert procure.write_request(check(cached, suite), form) == ["A"]
    fill_request(form, {"prices.cached_input": "0.1"})
    assert procure.compare(cached, suite=suite, as_of=AS_OF).winner.overall.cost_per_task is None
    assert procure.compare(cached, suite=suite, declare=form, as_of=AS_OF).winner.overall.cost_per_task > 0
