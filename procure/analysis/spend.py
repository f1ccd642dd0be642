"""What a claim's calls cost, failures included."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal

import numpy as np

from procure.analysis.frame import Frame
from procure.analysis.intervals import Floats
from procure.contract.award import CostEvidence, currency_code
from procure.contract.checked import CheckedClaim
from procure.contract.prices import LIST
from procure.contract.sample import Sample
from procure.contract.wording import count
from procure.pricing.rates import cost_of, why_unpriced

_TWELVE_DIGITS = Context(prec=12)


@dataclass(frozen=True)
class Spend:
    total: Decimal | None = None
    """None if the cost of any answer is unknown."""
    currency: str | None = None
    by_task: Floats = field(default_factory=lambda: np.zeros(0))
    tasks_run: int = 0
    evidence: CostEvidence | None = None
    unmetered_calls: int = 0
    notes: tuple[str, ...] = ()

    def converted(self, currency: str | None, rates: Mapping[str, Decimal]) -> "Spend":
        """Only at a rate that the buyer states; otherwise it stays in its own currency."""
        rate = rates.get(self.currency or "")
        if self.total is None or rate is None or self.currency == currency:
            return self
        note = f"Converted from {self.currency} at the buyer's rate of {rate:f}."
        return replace(
            self,
            total=self.total * rate,
            currency=currency,
            by_task=self.by_task * float(rate),
            notes=(*self.notes, note),
        )


def spend_of(checked: CheckedClaim, frame: Frame) -> Spend:
    prices, metered = checked.claim.prices, checked.filed.buyer_run
    samples = samples_in(checked, frame)
    paid = [sample for sample in samples if _was_served(sample, metered)]
    if not paid:
        return _unknown("there are no samples with token counts")
    if prices is None or prices.currency is None:
        return _unknown("the bid states no prices" if prices is None else "the prices name no currency")
    costs = [cost_of_answer(sample, checked) for sample in paid]
    if unpriced := [sample for sample, cost in zip(paid, costs, strict=True) if cost is None]:
        return _unknown(f"for {count(len(unpriced), 'answer')}, {min(why_unpriced(s.usage, prices) for s in unpriced)}")
    if free := [
        s for s in paid if s.output and s.usage and 0 in (s.usage.input_tokens, s.usage.output_tokens) and not metered
    ]:
        return _unknown(f"{count(len(free), 'answer')} with text but a token count of zero")
    if frame.suite.spec.protocol.attempts > 1 and _attempts_left_out(samples):
        return _unknown("earlier attempts are missing from the samples, and every attempt is paid for")
    exact = [Decimal(0)] * frame.n
    for sample, cost in zip(paid, costs, strict=True):
        exact[frame.position[sample.task_id or ""]] += cost or 0
    unmetered = len(samples) - len(paid)
    notes = ["At published list prices, not the bid's."] if prices.source == LIST else []
    if unmetered:
        notes.append(f"Leaves out {count(unmetered, 'call')} that returned no answer.")
    return Spend(
        total=sum(exact, Decimal(0)),
        currency=currency_code(prices.currency),
        by_task=np.array(exact, dtype=np.float64),
        tasks_run=len({sample.task_id for sample in samples}),
        evidence="metered" if metered else "claimed",
        unmetered_calls=max(unmetered, (checked.claim.run and checked.claim.run.unmetered_calls) or 0),
        notes=tuple(notes),
    )


def samples_in(checked: CheckedClaim, frame: Frame) -> list[Sample]:
    return [sample for sample in checked.claim.samples or () if sample.task_id in frame.position]


def rounded(amount: Decimal | float) -> Decimal:
    """A quotient or an estimate, to twelve significant digits. Sums stay exact."""
    return _TWELVE_DIGITS.create_decimal(str(amount)).normalize(_TWELVE_DIGITS)


def _was_served(sample: Sample, metered: bool) -> bool:
    """A refusal is billed like any reply, unless the provider turned the request away with an error."""
    refused_in_a_reply = sample.status == "refused" and sample.error is None and not metered
    return refused_in_a_reply or not sample.unmetered


def cost_of_answer(sample: Sample, checked: CheckedClaim) -> Decimal | None:
    """A vendor's own arithmetic is used only where the bid has no token rates to do it again with.

    The buyer's run priced each call as it was served; only prices declared afterwards are applied to its tokens.
    """
    filed, prices = checked.filed, checked.filed.claim.prices
    priced_by_the_run = filed.buyer_run and not any(path.startswith("prices.") for path in filed.declared)
    if priced_by_the_run or prices is None or (prices.input is None and prices.output is None):
        return sample.cost
    return cost_of(sample.usage, prices)


def _attempts_left_out(samples: list[Sample]) -> bool:
    numbers: dict[tuple[str | None, int | None], set[int]] = {}
    for sample in samples:
        if sample.attempt is not None:
            numbers.setdefault((sample.task_id, sample.repeat), set()).add(sample.attempt)
    first = min([1, *(min(attempts) for attempts in numbers.values())])
    return any(len(attempts) <= max(attempts) - first for attempts in numbers.values())


def _unknown(reason: str) -> Spend:
    return Spend(notes=(f"Unknown: {reason}.",))
