"""Contracts of five clauses, with one question on each. The other four clauses are that question's distractors."""

from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from tools.starter_suites.shared import Dice, Task, cents, month_name, numbered

SEED = 303
_CONTRACTS = 48
_CLAUSES_EACH = 5
_ROUNDING = "Round only the final result, to two decimal places, with halves rounded up."


class _Clause(NamedTuple):
    """In `text` and `question`, `¤` stands for the contract's currency sign."""

    heading: str
    text: str
    question: str
    answer: Decimal


def tasks() -> list[Task]:
    dice = Dice(SEED)
    names = dice.company_names()
    slices = list(_SLICES)
    # Dealing in rotation uses every slice, and every kind of clause within it, equally often.
    dealt = [slices[index % len(slices)] for index in range(_CONTRACTS * _CLAUSES_EACH)]
    kinds = {name: dice.shuffled(makers * (dealt.count(name) // len(makers))) for name, makers in _SLICES.items()}
    questions = []
    for start in range(0, len(dealt), _CLAUSES_EACH):
        clauses = {name: kinds[name].pop()(dice) for name in dice.shuffled(dealt[start : start + _CLAUSES_EACH])}
        questions += _questions(dice, clauses, names.pop(), names.pop())
    return numbered(dice, "contract", questions)


def _questions(dice: Dice, clauses: dict[str, _Clause], supplier: str, customer: str) -> list[Task]:
    sign = dice.pick(("$", "£", "€", "CHF "))
    opening = dice.phrase(
        "[Master services agreement|Framework agreement|Supply contract|Schedule of charges] between "
        f"{supplier} [Systems Ltd|Services Inc|Technology GmbH] (the Supplier) and {customer} [Group|Clinics|Retail] "
        "(the Customer). Each clause stands alone: none changes an amount under another."
    )
    style = dice.pick(("{0}. {1}. {2}", "Clause {0}: {1}\n{2}", "§ {0} ({1}) {2}", "### {0}. {1}\n{2}"))
    body = [style.format(number, c.heading, dice.phrase(c.text)) for number, c in enumerate(clauses.values(), 1)]
    return [
        {
            "input": "\n\n".join([opening, *body, f"Question: {dice.phrase(c.question)} {_ROUNDING}"]).replace(
                "¤", sign
            ),
            "target": str(cents(c.answer)),
            "slice": name,
            "cluster": supplier.lower(),
            "metadata": {"clause": c.heading},
        }
        for name, c in clauses.items()
    ]


def _money(value: Decimal | int) -> str:
    return f"¤{value:,.2f}".removesuffix(".00")


def _day(day: date) -> str:
    return f"{day.day} {month_name(day)} {day.year}"


def _licences(dice: Dice) -> _Clause:
    price, users, months = dice.amount(6, 90), dice.between(4, 180), dice.pick((3, 6, 9, 12, 18, 24))
    return _Clause(
        "Licences",
        f"[The licence fee is|The Customer shall pay a licence fee of|Software is licensed at] {_money(price)} per "
        "user per month.",
        f"[What is the licence fee for|How much does it cost to license] {users} users for {months} months?",
        price * users * months,
    )


def _call_outs(dice: Dice) -> _Clause:
    fee, rate, block, minutes = dice.amount(40, 150), dice.amount(15, 60), dice.pick((15, 30)), dice.between(35, 290)
    return _Clause(
        "Call-outs",
        f"[Each engineer's visit costs|An engineer's visit is charged at] {_money(fee)}, plus {_money(rate)} for "
        f"[each started block of {block} minutes|every {block} minutes or part thereof] on site.",
        f"An engineer [is on site for|makes a visit lasting] {minutes} minutes. What [is the charge|does that cost]?",
        fee + rate * -(-minutes // block),
    )


def _consultancy(dice: Dice) -> _Clause:
    rate, premium = dice.amount(60, 220), dice.pick((25, 40, 50, 75))
    weekday, weekend = dice.between(8, 90), dice.between(2, 20)
    return _Clause(
        "Consultancy",
        f"[Consultants are charged at|The consultancy rate is] {_money(rate)} an hour. Weekend hours [cost "
        f"{premium}% more|carry a surcharge of {premium}%].",
        f"[A consultant works|A consultant's timesheet shows] {weekday} hours on weekdays and {weekend} hours at "
        "weekends. What is the [total charge|Customer billed]?",
        rate * weekday + rate * weekend * (100 + premium) / 100,
    )


def _api_calls(dice: Dice) -> _Clause:
    first, second = dice.between(1000, 5000, 500), dice.between(6000, 12000, 1000)
    high, middle, low = dice.decimal("0.12 0.15 0.18"), dice.decimal("0.07 0.08 0.09"), dice.decimal("0.02 0.04 0.05")
    calls = dice.between(first + 1, second * 2)
    return _Clause(
        "API calls",
        f"[Each month|In any month], the first {first:,} API calls cost {_money(high)} each, further calls up to a "
        f"total of {second:,} cost {_money(middle)} each, and [any beyond that|the rest] cost {_money(low)} each.",
        f"[What is the charge for|How much is due for] {calls:,} API calls in one month?",
        first * high + (min(calls, second) - first) * middle + max(0, calls - second) * low,
    )


def _handsets(dice: Dice) -> _Clause:
    price, threshold, saving = dice.amount(90, 300), dice.between(20, 100, 10), dice.between(5, 30)
    units = threshold + dice.pick((-7, -1, 0, 0, 3, 25))
    return _Clause(
        "Handsets",
        f"Handsets [cost|are sold at] {_money(price)} each. If an order is for [{threshold} or more|at least "
        f"{threshold}], every handset in it costs {_money(price - saving)} instead.",
        f"[What is the price of|How much does the Customer pay for] a single order of {units} handsets?",
        units * (price - saving if units >= threshold else price),
    )


def _storage(dice: Dice) -> _Clause:
    fee, included, rate = dice.amount(80, 600), dice.between(200, 2000, 100), dice.decimal("0.11 0.23 0.35 0.48")
    under, over = included - dice.between(5, 150), included + dice.between(10, 900)
    first, second = dice.shuffled((under, over))
    return _Clause(
        "Storage",
        f"[The monthly storage fee of|A storage fee, each month, of] {_money(fee)} covers {included:,} GB. Each "
        f"further GB that month costs {_money(rate)}. Unused allowance [lapses|is neither refunded nor carried over].",
        f"The Customer [stores|uses] {first:,} GB in one month and {second:,} GB in the next. What [is the total "
        "storage charge|does storage cost in total] for both months?",
        2 * fee + (over - included) * rate,
    )


def _training(dice: Dice) -> _Clause:
    price, first, second = dice.amount(900, 9000), dice.pick((10, 15, 20)), dice.decimal("2.5 4 5 7.5")
    stacked = dice.between(0, 1)
    rule = "the second is taken off the already reduced price" if stacked else "both are calculated on the list price"
    return _Clause(
        "Training",
        f"A training course [lists at|has a list price of] {_money(price)}. The Customer [gets|is entitled to] "
        f"{first}% off, and another {second}% off for booking online; {rule}.",
        "[What does the Customer pay for|What is the price of] one training course booked online?",
        price * (100 - first) * (100 - second) / 10000 if stacked else price * (100 - first - second) / 100,
    )


def _rebate(dice: Dice) -> _Clause:
    rate, threshold = dice.decimal("1.5 2 3 4.5 6"), dice.between(20000, 90000, 5000)
    spent, whole = threshold + dice.amount(500, 60000), dice.between(0, 1)
    return _Clause(
        "Rebate",
        f"If [a year's|annual] spending on consumables exceeds {_money(threshold)}, the Supplier [pays|grants] a "
        f"rebate of {rate}% of {'all that spending' if whole else 'the excess only'}.",
        f"The Customer spends {_money(spent)} on consumables in a year. [What is the rebate|How much is the rebate]?",
        (spent if whole else spent - threshold) * rate / 100,
    )


def _prompt_payment(dice: Dice) -> _Clause:
    rate, window = dice.decimal("1 1.5 2 3"), dice.pick((7, 10, 14))
    goods, freight, days = dice.amount(900, 30000), dice.amount(30, 400), window + dice.pick((-4, -2, 0, 0, 1))
    return _Clause(
        "Prompt payment",
        f"The Customer may [deduct|take off] {rate}% of the price of goods, but not of freight, if it pays no later "
        f"than {window} days after the invoice date.",
        f"An invoice [lists|shows] goods of {_money(goods)} and freight of {_money(freight)}. It is paid {days} days "
        "after its date. What is the least that the Customer must pay to settle it?",
        freight + (goods * (100 - rate) / 100 if days <= window else goods),
    )


def _interest(dice: Dice) -> _Clause:
    rate, year, debt = dice.decimal("4 6.5 8 9.25 12"), dice.pick((360, 365)), dice.amount(2000, 90000)
    due, days = dice.day(), dice.between(9, 110)
    return _Clause(
        "Interest",
        f"[Overdue sums bear|Late payments attract] simple interest at {rate}% a year, on a {year}-day year, for each "
        "calendar day after the due date up to and including the day of payment.",
        f"[An invoice for|A sum of] {_money(debt)} was due on {_day(due)} and paid on {_day(due + timedelta(days))}. "
        "How much interest is [owed|payable]?",
        debt * rate * days / (100 * year),
    )


def _arrears(dice: Dice) -> _Clause:
    rate, debt, months = dice.decimal("1 1.5 2"), dice.amount(1000, 20000), dice.between(2, 4)
    return _Clause(
        "Rent arrears",
        f"Unpaid equipment rent [grows by|bears interest of] {rate}% for each full month overdue, compounded monthly.",
        f"Equipment rent of {_money(debt)} is exactly {months} months overdue. [What is owed|How much must be paid], "
        "rent and interest together?",
        debt * (1 + rate / 100) ** months,
    )


def _delay(dice: Dice) -> _Clause:
    daily, grace, cap = dice.between(150, 900, 25), dice.between(2, 7), dice.pick((5, 10, 15))
    value, days = dice.between(40000, 160000, 250), dice.between(9, 40)
    return _Clause(
        "Delay",
        f"If installation is late, the Supplier [pays|owes] damages of {_money(daily)} for each day of delay after "
        f"the first {grace} days, [up to|but no more than] {cap}% of the installation price of {_money(value)}.",
        f"Installation [is|finishes] {days} days late. What damages [are due|does the Supplier owe]?",
        min(Decimal(daily * (days - grace)), Decimal(value) * cap / 100),
    )


def _availability(dice: Dice) -> _Clause:
    fee, small, large = dice.amount(2000, 30000), dice.pick((3, 5, 8)), dice.pick((12, 15, 25))
    uptime = dice.decimal("99.85 99.6 99.2 99 98.99 98.4 97.5")
    return _Clause(
        "Availability",
        f"Hosting costs {_money(fee)} a month. If a month's availability is below 99.9% but at least 99%, the "
        f"Customer [is credited|receives a credit of] {small}% of that fee; if it is below 99%, {large}% instead.",
        f"Availability [in one month is|for a month comes to] {uptime}%. [What is the credit|How much is credited]?",
        fee * (small if uptime >= 99 else large) / 100,
    )


def _response_times(dice: Dice) -> _Clause:
    credit, limit = dice.amount(40, 300), dice.pick((30, 45, 60))
    times = dice.shuffled([limit, limit + dice.between(1, 50), *(dice.between(10, 110) for _ in range(4))])
    return _Clause(
        "Response times",
        f"The Supplier [credits|owes the Customer] {_money(credit)} for each incident that it takes more than {limit} "
        "minutes to respond to.",
        f"[The Supplier's responses to six incidents took|Six incidents were responded to after] "
        f"{', '.join(map(str, times[:-1]))} and {times[-1]} minutes. What is the total credit?",
        credit * sum(time > limit for time in times),
    )


def _outages(dice: Dice) -> _Clause:
    credit, allowance = dice.amount(3, 25), dice.pick((20, 30, 45))
    planned = dice.between(15, 120)
    down = planned + allowance + dice.between(5, 200)
    return _Clause(
        "Outages",
        f"The Supplier [credits|allows a credit of] {_money(credit)} for each minute of network downtime beyond "
        f"{allowance} minutes in a month. Planned works [do not count as|are excluded from] downtime.",
        f"In one month the network is [down|unavailable] for {down} minutes, of which {planned} are planned works. "
        "What credit is due?",
        credit * (down - planned - allowance),
    )


def _escalation(dice: Dice) -> _Clause:
    fee, rise, year = dice.between(8000, 70000, 50), dice.decimal("2 2.5 3 4 5"), dice.between(2, 4)
    fees = [fee * (1 + rise / 100) ** passed for passed in range(year)]
    summed = dice.between(0, 1)
    return _Clause(
        "Maintenance",
        f"The maintenance fee is {_money(fee)} for the first year. [Each later year's fee is|It is then, each year,] "
        f"{rise}% higher than the year before.",
        f"What do the maintenance fees for the first {year} years add up to?"
        if summed
        else f"[What is|How much is] the maintenance fee for year {year} alone?",
        sum(fees, Decimal(0)) if summed else fees[-1],
    )


def _inflation(dice: Dice) -> _Clause:
    fee, margin, cap = dice.amount(5000, 60000), dice.decimal("0.5 1.5 2"), dice.pick((5, 6, 7))
    inflation = Decimal(dice.between(8, 72)) / 10
    return _Clause(
        "Renewal",
        f"On renewal, the subscription of {_money(fee)} [rises|increases] by the rate of inflation plus {margin} "
        f"percentage points, [but by no more than|subject to a maximum rise of] {cap}%.",
        f"Inflation is {inflation}%. What [is the subscription|does the subscription cost] after renewal?",
        fee * (100 + min(inflation + margin, Decimal(cap))) / 100,
    )


def _price_index(dice: Dice) -> _Clause:
    charge, share = dice.amount(1000, 15000), dice.pick((30, 40, 60, 75))
    base = Decimal(dice.between(1000, 1300)) / 10
    current = base + Decimal(dice.pick((-1, 1, 1)) * dice.between(15, 190)) / 10
    return _Clause(
        "Haulage",
        f"The haulage charge is {_money(charge)}. Of this, {share}% [moves|is adjusted] up or down in proportion to "
        f"the fuel index, whose base value is {base}. The [rest|remainder] is fixed.",
        f"The fuel index [stands at|is now] {current}. What is the adjusted haulage charge?",
        charge * ((100 - share) * base + share * current) / (100 * base),
    )


def _exit_fee(dice: Dice) -> _Clause:
    term, fee, share = dice.pick((24, 36, 48)), dice.amount(500, 8000), dice.pick((25, 35, 50, 60))
    served = dice.between(4, term - 3)
    return _Clause(
        "Early exit",
        f"The helpdesk service runs for {term} months at {_money(fee)} a month. If the Customer [ends it early|cancels "
        f"it], it pays an exit fee of {share}% of the fees for the [remaining|unexpired] months.",
        f"The Customer [leaves|ends] the helpdesk service after exactly {served} months. What is the exit fee?",
        fee * (term - served) * share / 100,
    )


def _part_month(dice: Dice) -> _Clause:
    fee, start = dice.amount(400, 9000), dice.day().replace(day=dice.between(2, 27))
    length = ((start.replace(day=1) + timedelta(32)).replace(day=1) - timedelta(1)).day
    return _Clause(
        "Monitoring",
        f"Monitoring costs {_money(fee)} per calendar month. The first month is [charged pro rata|apportioned] by the "
        "actual number of days in that month, counting the start date as a day of service.",
        f"Monitoring [starts|begins] on {_day(start)}. What is [charged|due] for that calendar month?",
        fee * (length - start.day + 1) / length,
    )


def _refund(dice: Dice) -> _Clause:
    price, fee, used = dice.amount(3000, 24000), dice.between(50, 200, 25), dice.between(2, 9)
    return _Clause(
        "Warranty",
        f"The extended warranty is [prepaid|paid for in advance] at {_money(price)} for 12 months. On cancellation, "
        f"the months not yet begun are refunded pro rata, [less|minus] a handling fee of {_money(fee)}.",
        f"The warranty is cancelled [after|once it has run for] {used} months and {dice.between(3, 20)} days. What "
        "is the refund?",
        price * (11 - used) / 12 - fee,
    )


def _liability(dice: Dice) -> _Clause:
    floor, share = dice.between(100000, 300000, 25000), dice.pick((110, 125, 150))
    paid, loss = dice.between(50000, 260000, 125), dice.between(150000, 520000, 10)
    return _Clause(
        "Liability",
        f"The Supplier [makes good|compensates] the Customer's loss, up to the [greater|higher] of {_money(floor)} and "
        f"{share}% of the fees paid in the previous year.",
        f"The Customer paid fees of {_money(paid)} in the previous year and [suffers|proves] a loss of {_money(loss)}. "
        "How much of the loss does the Supplier pay?",
        min(Decimal(loss), max(Decimal(floor), Decimal(paid) * share / 100)),
    )


def _minimum_order(dice: Dice) -> _Clause:
    pages, price, share = dice.between(20000, 90000, 5000), dice.decimal("0.06 0.09 0.14"), dice.pick((40, 50, 70))
    printed = pages - dice.between(700, 15000)
    return _Clause(
        "Printing",
        f"The Customer [commits to|undertakes to print] {pages:,} pages a quarter at {_money(price)} a page. Each page "
        f"by which it falls short is [charged|billed] at {share}% of that price.",
        f"The Customer prints {printed:,} pages in a quarter. What is [its whole printing bill|the total printing "
        "charge] for the quarter?",
        price * printed + price * (pages - printed) * share / 100,
    )


def _expenses(dice: Dice) -> _Clause:
    cap, mileage = dice.between(110, 190, 10), dice.decimal("0.28 0.35 0.42")
    nights, cost, distance = dice.between(2, 8), cap + dice.amount(-40, 60), dice.between(60, 900)
    return _Clause(
        "Expenses",
        f"The Customer [reimburses|repays] hotel costs up to {_money(cap)} a night, and driving at {_money(mileage)} "
        "per km. Meals are [not reimbursed|at the Supplier's own cost].",
        f"The Supplier claims {nights} hotel nights at {_money(cost)} each, {distance} km of driving and "
        f"{_money(dice.amount(30, 200))} for meals. How much [is reimbursed|must the Customer repay]?",
        nights * min(cost, Decimal(cap)) + distance * mileage,
    )


_SLICES: dict[str, list[Callable[[Dice], _Clause]]] = {
    "rates": [_licences, _call_outs, _consultancy],
    "volume-pricing": [_api_calls, _handsets, _storage],
    "discounts": [_training, _rebate, _prompt_payment],
    "lateness": [_interest, _arrears, _delay],
    "service-credits": [_availability, _response_times, _outages],
    "indexation": [_escalation, _inflation, _price_index],
    "part-terms": [_exit_fee, _part_month, _refund],
    "caps-and-minimums": [_liability, _minimum_order, _expenses],
}
