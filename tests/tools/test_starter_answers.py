"""Works the answers out again from the published text, with none of the generators' code."""

import calendar
import csv
import json
import math
import re
from datetime import date, timedelta
from fractions import Fraction
from pathlib import Path

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
DATE = r"\d{4}-\d\d-\d\d|\d\d?[ -][A-Z][a-z]+[ -]\d{4}|[A-Z][a-z]+ \d\d?, \d{4}|[\d./]{10} \([DMY./]+\)"
MONEY = r"\d[\d,.' ]*[.,]\d\d"
REFERENCE = r"[A-Z]+[-/]?\d+(?:-B)?"


def published(name):
    path = Path(__file__).parents[2] / "suites" / name / "tasks.jsonl"
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read_date(text):
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if name := re.search(r"[A-Z][a-z]{2}", text):
        return date(numbers[1], MONTHS.index(name[0]) + 1, numbers[0])
    if "(MM" in text:
        return date(numbers[2], numbers[0], numbers[1])
    return date(*reversed(numbers)) if "(DD" in text else date(*numbers)


def month_length(day):
    return calendar.monthrange(day.year, day.month)[1]


def flattened(invoice):
    if invoice.startswith("Buyer,"):
        headings, values, *rows = csv.reader(invoice.splitlines())
        return "\n".join(" ".join(row) for row in [*zip(headings, values, strict=True), *rows])
    return re.sub(r"</?\w+(?: colspan=\"3\")?>", " ", invoice)


def after(text, labels, value):
    match = re.search(rf"(?i:{labels})\.?(?: is)?\W+?(?:[A-Z]{{3}} |US\$)?({value})", text)
    return match and match[1]


def read_due_date(text, issued):
    if stated := after(text, "extended to|now due on", DATE) or after(text, "due date|payment deadline", DATE):
        return read_date(stated)
    month_end = issued.replace(day=month_length(issued))
    if "15th of the month after" in text:
        return month_end + timedelta(15)
    if not (days := re.search(r"(\d+) (?:calendar )?days", text)):
        return None
    if "after delivery" in text:
        return read_date(after(text, "delivery date", DATE)) + timedelta(int(days[1]))
    return (month_end if "last day of" in text else issued) + timedelta(int(days[1]))


def read_invoice(text):
    issued = read_date(after(text, "invoice date|date of issue|issue date", DATE))
    due = read_due_date(text, issued)
    tax, total = (after(text, labels, MONEY) for labels in (r"at \d+%", "invoice total|including tax|grand total"))
    (currency,) = set(re.findall(r"GBP|USD|EUR|CHF|AUD|SEK|£|€|US\$", text))
    own_orders = re.sub(r"Purchase order \S+ will be invoiced separately", "", text)
    return {
        "supplier": re.search(
            r"\w+ (?:Office Supplies|Freight|Software|Catering|Engineering|Print|Facilities) (?:Pty )?\w+", text
        )[0],
        "invoice_number": after(text, "invoice (?:number|no|id|ref)", REFERENCE),
        "invoice_date": issued.isoformat(),
        "due_date": due and due.isoformat(),
        "purchase_order": after(text, "replaced by|should read", REFERENCE)
        or after(own_orders, "purchase order|po number|customer po", REFERENCE),
        "currency": {"£": "GBP", "€": "EUR", "US$": "USD"}.get(currency, currency),
        "tax": tax and int(re.sub(r"\D", "", tax)) / 100,
        "total": int(re.sub(r"\D", "", total)) / 100,
    }


def test_invoice_fields_follow_from_the_text():
    for task in published("invoice-extraction"):
        assert read_invoice(flattened(task["input"])) == task["target"], task["id"]


# Each takes the text, then the figures of the clause and the question in order. A percentage comes as a fraction.
FORMULAS = {
    "Licences": lambda _, price, users, months: price * users * months,
    "Call-outs": lambda _, fee, rate, block, minutes: fee + rate * math.ceil(minutes / block),
    "Consultancy": lambda _, rate, extra, weekday, weekend: rate * (weekday + weekend + weekend * extra),
    "API calls": lambda _, first, high, second, middle, low, calls: (
        calls * low + min(calls, second) * (middle - low) + min(calls, first) * (high - middle)
    ),
    "Handsets": lambda _, price, least, lower, units: units * (price if units < least else lower),
    "Storage": lambda _, fee, free, rate, *months: sum(fee + max(0, used - free) * rate for used in months),
    "Training": lambda text, price, a, b: price * (1 - a - b + (a * b if "already reduced" in text else 0)),
    "Rebate": lambda text, least, rate, spent: rate * (spent - least * ("excess only" in text)),
    "Prompt payment": lambda _, rate, limit, goods, freight, days: goods + freight - goods * rate * (days <= limit),
    "Interest": lambda _, rate, year, debt, due, paid: debt * rate / year * (paid - due).days,
    "Rent arrears": lambda _, rate, debt, months: debt * (1 + rate) ** months,
    "Delay": lambda _, daily, grace, cap, price, days: min(cap * price, daily * max(0, days - grace)),
    "Availability": lambda _, fee, high, low, small, _low, large, up: (
        fee * (large if up < low else small * (up < high))
    ),
    "Response times": lambda _, credit, limit, *times: sum(credit for time in times if time > limit),
    "Outages": lambda _, credit, free, down, planned: credit * max(0, down - planned - free),
    "Maintenance": lambda text, fee, rise, n: (
        fee * ((1 + rise) ** n - 1) / rise if "add up" in text else fee * (1 + rise) ** (n - 1)
    ),
    "Renewal": lambda _, fee, points, cap, inflation: fee + fee * min(cap, inflation + points / 100),
    "Haulage": lambda _, charge, share, base, now: charge + charge * share * (now / base - 1),
    "Early exit": lambda _, term, fee, share, served: share * (term * fee - served * fee),
    "Monitoring": lambda _, fee, start: fee - fee * (start.day - 1) / month_length(start),
    "Warranty": lambda _, price, term, fee, months, _days: price - price / term * (months + 1) - fee,
    "Liability": lambda _, floor, share, paid, loss: min(loss, max(floor, share * paid)),
    "Printing": lambda _, least, price, share, pages: price * (pages + share * max(0, least - pages)),
    "Expenses": lambda _, cap, per_km, nights, cost, km, _meals: nights * min(cap, cost) + km * per_km,
}


def figures(text):
    for day, number, percent in re.findall(r"(\d\d? [A-Z][a-z]+ \d{4})|(\d+(?:,\d{3})*(?:\.\d+)?)(%?)", text):
        yield read_date(day) if day else Fraction(number.replace(",", "")) / (100 if percent else 1)


def test_contract_answers_follow_from_the_text():
    for task in published("contract-arithmetic"):
        heading = task["metadata"]["clause"]
        (clause,) = re.findall(rf"(?m)^(?:Clause |§ |### )?\d\W+{heading}\W\s?(.+)", task["input"])
        text = f"{clause} {task['input'].partition('Question:')[2]}"
        exact = FORMULAS[heading](text, *figures(text))
        assert Fraction(math.floor(exact * 100 + Fraction(1, 2)), 100) == Fraction(task["target"]), task["id"]
