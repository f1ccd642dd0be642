"""Invoices: each supplier keeps one layout and one way of writing dates and numbers, and sends one of each slice."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tools.starter_suites.shared import Dice, Task, cents, month_name, numbered

SEED = 202
_SUPPLIERS = 48
_SLICES = ("plain", "absent-fields", "payment-terms", "distractors", "corrections")
_TRADES = {
    "Office Supplies": ("Copier paper", "Toner cartridge", "Box files", "Whiteboard", "Desk organiser"),
    "Freight": ("Pallet transport", "Cold storage", "Tail-lift hire", "Export packing", "Waiting time"),
    "Software": ("Editor licence", "Backup add-on", "Onboarding session", "Extra storage", "Support plan"),
    "Catering": ("Buffet lunch", "Coffee service", "Crockery hire", "Fruit platter", "Serving staff"),
    "Engineering": ("Pump service", "Bearing set", "Site survey", "Pressure test", "Steel bracket"),
    "Print": ("Brochure pack", "Roller banner", "Proofreading", "Poster set", "Binding"),
    "Facilities": ("Window cleaning", "Lift inspection", "Waste collection", "Lock change", "Carpet care"),
}
# Currency, legal form, its symbol where that is unambiguous, thousands and decimal separators, and the tax's name.
_REGIONS = (
    ("GBP", "Ltd", "£", ",", ".", "VAT"),
    ("USD", "Inc", "US$", ",", ".", "Sales tax"),
    ("EUR", "GmbH", "€", ".", ",", "VAT"),
    ("EUR", "SARL", "€", " ", ",", "VAT"),
    ("CHF", "AG", "CHF ", "'", ".", "VAT"),
    ("AUD", "Pty Ltd", "AUD ", ",", ".", "GST"),
    ("SEK", "AB", "SEK ", " ", ",", "VAT"),
)
# The order of an all-figure date is spelt out beside it, because 03/04 has two readings.
_DATE_STYLES = (
    "{y}-{m:02}-{d:02}",
    "{d} {month} {y}",
    "{month} {d}, {y}",
    "{d:02}-{month:.3}-{y}",
    "{d:02}.{m:02}.{y} (DD.MM.YYYY)",
    "{m:02}/{d:02}/{y} (MM/DD/YYYY)",
    "{d:02}/{m:02}/{y} (DD/MM/YYYY)",
)
_LABELS = {
    "number": "[Invoice number|Invoice no.|Invoice ID|Invoice ref.]",
    "date": "[Invoice date|Date of issue|Issue date]",
    "due": "[Due date|Payment deadline|Payment due date]",
    "order": "[Purchase order|PO number|Customer PO]",
    "net": "[Subtotal|Net amount|Amount before tax]",
    "total": "[Invoice total|Total including tax|Grand total]",
}
Pair = tuple[str, str]


class _Document(NamedTuple):
    supplier: str
    customer: str
    email: str
    facts: list[Pair]
    items: list[tuple[str, str, str, str]]
    sums: list[Pair]
    notes: list[str]


@dataclass(frozen=True)
class _Supplier:
    name: str
    goods: tuple[str, ...]
    currency: str
    money_style: str
    separators: str
    tax_name: str
    date_style: str
    number_style: str
    labels: dict[str, str]
    layout: Callable[[_Document], list[str]]

    def money(self, value: Decimal) -> str:
        return self.money_style.format(f"{value:,.2f}".translate(str.maketrans(",.", self.separators)))

    def day(self, day: date) -> str:
        return self.date_style.format(y=day.year, m=day.month, d=day.day, month=month_name(day))

    def number(self, serial: int) -> str:
        return self.number_style.format(serial)


def tasks() -> list[Task]:
    dice = Dice(SEED)
    names = dice.company_names()
    suppliers = [_supplier(dice, names.pop(), _LAYOUTS[index % len(_LAYOUTS)]) for index in range(_SUPPLIERS)]
    invoices = [_invoice(dice, supplier, kind, names) for supplier in suppliers for kind in _SLICES]
    return numbered(dice, "invoice", invoices)


def _supplier(dice: Dice, name: str, layout: Callable[[_Document], list[str]]) -> _Supplier:
    trade = dice.pick(list(_TRADES))
    currency, form, symbol, thousands, point, tax_name = dice.pick(_REGIONS)
    return _Supplier(
        name=f"{name} {trade} {form}",
        goods=_TRADES[trade],
        currency=currency,
        money_style=dice.pick((symbol + "{}", "{} " + currency, currency + " {}")),
        separators=thousands + point,
        tax_name=tax_name,
        date_style=dice.pick(_DATE_STYLES),
        number_style=dice.pick(("INV-{}", "SI{:07}", name[:3].upper() + "/{}", "F-{}-B", "R{}")),
        labels={field: dice.phrase(labels) for field, labels in _LABELS.items()},
        layout=layout,
    )


def _invoice(dice: Dice, supplier: _Supplier, kind: str, names: list[str]) -> Task:
    optional = ("due", "order", "tax")
    absent = dice.shuffled(optional)[: dice.between(1, 3)] if kind == "absent-fields" else []
    if kind in ("payment-terms", "distractors") and not dice.between(0, 3):
        absent = ["order"]
    serial, issued, order = dice.between(2000, 98000), dice.day(), _order_number(dice)
    due = issued + timedelta(dice.pick((7, 14, 21, 30, 45, 60)))
    items, sums, tax, total = _charges(dice, supplier, taxed="tax" not in absent)
    shown = {"number": supplier.number(serial), "date": supplier.day(issued), "due": supplier.day(due), "order": order}
    facts = {supplier.labels[field]: value for field, value in shown.items() if field not in absent}
    notes = [dice.phrase("[Thank you for your business.|Please pay by bank transfer.|Errors and omissions excepted.]")]
    if kind == "payment-terms":
        del facts[supplier.labels["due"]]
        due, terms = _terms(dice, supplier, issued)
        facts |= terms
    elif kind == "distractors":
        facts = dict(dice.shuffled([*facts.items(), *_other_references(dice, supplier, issued, serial)]))
        paid = cents(total * dice.decimal("0.1 0.25 0.4"))
        sums += [("Deposit received", supplier.money(paid)), ("Balance to pay", supplier.money(total - paid))]
        notes.append(_aside(dice, supplier, dice.pick(names)))
    elif kind == "corrections":
        due, order, correction = _correction(dice, supplier, due, order)
        notes.append(correction)
    stem = supplier.name.split()[0].lower()
    customer = dice.phrase(f"{dice.pick(names)} [Holdings|Clinics|Retail Ltd|Academy|Hotels Inc]")
    document = _Document(supplier.name, customer, f"accounts@{stem}.example.com", [*facts.items()], items, sums, notes)
    target = {
        "supplier": supplier.name,
        "invoice_number": shown["number"],
        "invoice_date": issued.isoformat(),
        "due_date": None if "due" in absent else due.isoformat(),
        "purchase_order": None if "order" in absent else order,
        "currency": supplier.currency,
        "tax": None if "tax" in absent else float(tax),
        "total": float(total),
    }
    return {"input": "\n".join(supplier.layout(document)), "target": target, "slice": kind, "cluster": stem}


def _order_number(dice: Dice) -> str:
    return dice.phrase(f"[PO-|P|BUY/|K-]{dice.between(10000, 99999)}")


def _charges(
    dice: Dice, supplier: _Supplier, *, taxed: bool
) -> tuple[list[tuple[str, str, str, str]], list[Pair], Decimal, Decimal]:
    goods = dice.shuffled(supplier.goods)[: dice.between(1, 5)]
    lines = [(name, dice.between(1, 24), dice.amount(8, dice.pick((60, 400)))) for name in goods]
    items = [(name, str(count), supplier.money(price), supplier.money(count * price)) for name, count, price in lines]
    net = sum((count * price for _, count, price in lines), Decimal(0))
    rate = dice.pick((5, 7, 8, 10, 19, 20)) if taxed else 0
    tax = cents(net * rate / 100)
    total = net + tax
    if taxed:
        sums = [(supplier.labels["net"], net), (f"{supplier.tax_name} at {rate}%", tax)]
        sums.append((supplier.labels["total"], total))
    else:
        sums = [("Invoice total", total)]
    return items, [(label, supplier.money(value)) for label, value in sums], tax, total


def _terms(dice: Dice, supplier: _Supplier, issued: date) -> tuple[date, dict[str, str]]:
    days = dice.pick((10, 14, 21, 30, 45, 60))
    delivered = issued - timedelta(dice.between(1, 6))
    next_month = (issued.replace(day=1) + timedelta(32)).replace(day=1)
    due, terms = dice.pick(
        (
            (issued + timedelta(days), f"net {days} days from the invoice date"),
            (issued + timedelta(days), f"{days} calendar days after the date of this invoice"),
            (delivered + timedelta(days), f"{days} calendar days after delivery"),
            (next_month + timedelta(days - 1), f"{days} calendar days after the last day of the invoice month"),
            (next_month.replace(day=15), "the 15th of the month after the invoice month"),
        )
    )
    return due, {"Delivery date": supplier.day(delivered), "Time limit for payment": terms}


def _other_references(dice: Dice, supplier: _Supplier, issued: date, serial: int) -> list[Pair]:
    references = [
        ("Order date", supplier.day(issued - timedelta(dice.between(10, 40)))),
        ("Dispatch date", supplier.day(issued - timedelta(dice.between(1, 9)))),
        ("Previous invoice", supplier.number(serial - dice.between(1, 900))),
        ("Quotation", f"Q-{dice.between(10000, 99999)}"),
        ("Customer account", f"C-{dice.between(10000, 99999)}"),
        ("Delivery note", f"DN-{dice.between(10000, 99999)}"),
    ]
    return dice.shuffled(references)[: dice.between(3, 5)]


def _aside(dice: Dice, supplier: _Supplier, company: str) -> str:
    amount = dice.amount(200, 9000)
    return dice.phrase(
        f"[A further {supplier.money(amount)} is still owed on earlier invoices and is not included here."
        f"|Your credit limit is {supplier.money(amount)}.|Our bank is {company} Bank."
        f"|Payments are collected for us by {company} Finance Ltd.]"
    )


def _correction(dice: Dice, supplier: _Supplier, due: date, order: str) -> tuple[date, str, str]:
    later, other = due + timedelta(dice.between(3, 25)), _order_number(dice)
    day = supplier.day(later)
    moved = dice.phrase(f"[As agreed, the due date is extended to {day}.|Correction: payment is now due on {day}.]")
    replaced = dice.phrase(
        f"[The purchase order above was cancelled and replaced by {other}."
        f"|Correction: the purchase order should read {other}.]"
    )
    refused = f"We cannot accept your request to move the due date to {day}."
    unrelated = f"Purchase order {other} will be invoiced separately."
    return dice.pick(
        (
            (later, order, moved),
            (due, other, replaced),
            (later, other, f"{replaced} {moved}"),
            (due, other, f"{refused} {replaced}"),
            (later, order, f"{moved} {unrelated}"),
            (due, order, f"{unrelated} {refused}"),
        )
    )


def _labelled(pairs: list[Pair]) -> list[str]:
    return [f"{label}: {value}" for label, value in pairs]


def _printed(doc: _Document) -> list[str]:
    rows = [("Description", "Qty", "Unit price", "Amount"), *doc.items]
    return [
        f"{doc.supplier:<57}INVOICE",
        doc.email,
        f"\nBill to: {doc.customer}\n",
        *(f"{label:<24}{value}" for label, value in doc.facts),
        "-" * 64,
        *(f"{name:<24}{count:>4}{price:>18}{amount:>18}" for name, count, price, amount in rows),
        "-" * 64,
        *(f"{label:>46}{value:>18}" for label, value in doc.sums),
        "",
        *doc.notes,
    ]


def _markdown(doc: _Document) -> list[str]:
    return [
        f"# Invoice for {doc.customer}\n",
        *(f"- **{label}:** {value}" for label, value in doc.facts),
        "\n| Item | Quantity | Rate | Amount |\n|---|---|---|---|",
        *(f"| {' | '.join(item)} |" for item in doc.items),
        *(f"| {label} | | | {value} |" for label, value in doc.sums),
        "",
        *doc.notes,
        f"\nIssued by {doc.supplier}",
    ]


def _letter(doc: _Document) -> list[str]:
    items = "; ".join(f"{name.lower()}, {count} at {price}, making {total}" for name, count, price, total in doc.items)
    facts, sums = (
        " ".join(f"The {label if label[1].isupper() else label[0].lower() + label[1:]} is {v}." for label, v in pairs)
        for pairs in (doc.facts, doc.sums)
    )
    paragraphs = [f"Dear {doc.customer},", f"Please treat this letter as our invoice. {facts}"]
    paragraphs += [f"We are charging for: {items}. {sums}", " ".join(doc.notes), f"Yours faithfully,\n{doc.supplier}"]
    return ["\n\n".join(paragraphs)]


def _forwarded_email(doc: _Document) -> list[str]:
    quoted = [f"From: {doc.supplier} <{doc.email}>", "Subject: Your invoice", "", *_labelled(doc.facts), ""]
    quoted += [f"* {count} x {name} @ {price} = {amount}" for name, count, price, amount in doc.items]
    quoted += ["", *_labelled(doc.sums), "", *doc.notes]
    return [
        f"From: Purchasing, {doc.customer}",
        "Please book the invoice below.\n",
        *(f"> {x}".strip() for x in quoted),
    ]


def _spreadsheet(doc: _Document) -> list[str]:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["Buyer", "Seller", *(label for label, _ in doc.facts)])
    writer.writerow([doc.customer, doc.supplier, *(value for _, value in doc.facts)])
    writer.writerows([(), ("Line", "Units", "Each", "Value"), *doc.items, (), *doc.sums])
    writer.writerows(("Remark", note) for note in doc.notes)
    return text.getvalue().splitlines()


def _web_page(doc: _Document) -> list[str]:
    return [
        f"<h1>{doc.supplier}</h1>\n<p>Invoice to {doc.customer}</p>\n<dl>",
        *(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in doc.facts),
        "</dl>\n<table>",
        *(f"<tr><td>{'</td><td>'.join(item)}</td></tr>" for item in doc.items),
        *(f'<tr><th colspan="3">{label}</th><td>{value}</td></tr>' for label, value in doc.sums),
        "</table>",
        *(f"<p>{note}</p>" for note in doc.notes),
    ]


def _till_roll(doc: _Document) -> list[str]:
    return [
        f"*** {doc.supplier} ***\nSOLD TO {doc.customer}",
        *(f"{name.upper()}\n  {count} @ {price} ... {amount}" for name, count, price, amount in doc.items),
        "=" * 32,
        *(f"{label.upper()} ... {value}" for label, value in [*doc.sums, *doc.facts]),
        "=" * 32,
        *doc.notes,
    ]


def _run_together(doc: _Document) -> list[str]:
    """Text as it comes out of a PDF that has lost its line breaks."""
    parts = [f"INVOICE Customer {doc.customer}", *(" ".join(pair) for pair in doc.facts), "Page 1 of 2"]
    parts += [f"{name} qty {count} at {price} amount {amount}" for name, count, price, amount in doc.items]
    parts += ["Page 2 of 2", *(" ".join(pair) for pair in doc.sums), *doc.notes, f"Supplier {doc.supplier}", doc.email]
    return ["  ".join(parts)]


_LAYOUTS = (_printed, _markdown, _letter, _forwarded_email, _spreadsheet, _web_page, _till_roll, _run_together)
