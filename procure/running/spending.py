"""What has been spent, and whether one more call fits the budget."""

from collections.abc import Iterable
from decimal import Decimal

from procure.contract.calls import Question, Reply, Settings
from procure.contract.errors import InputError
from procure.pricing.meter import Meter
from procure.pricing.rates import most_it_can_cost
from procure.providers.system import System

_TOKENS_ROUND_A_MESSAGE = 16


class Spending:
    """A call is made only if the most that it can cost fits beside what is spent and what is in flight."""

    def __init__(self, meter: Meter, budget: Decimal | None) -> None:
        self.meter, self.budget = meter, budget
        self.is_known = meter.expected is not None
        self._charged = Decimal(0)
        self._held = Decimal(0)
        self._largest_surprise = Decimal(0)
        self._longest_call = 0.0

    def spent(self, clock: float) -> Decimal:
        """Where it is not known, the most that it can be."""
        return self._charged + self.meter.cost_of_time(clock)

    def ceiling(self, question: Question) -> Decimal:
        if self.budget is None:
            return Decimal(0)
        return (self._bound(question) or Decimal(0)) + self._largest_surprise

    def fits(self, ceiling: Decimal, clock: float) -> bool:
        return self.budget is None or self.spent(clock + self._longest_call) + self._held + ceiling <= self.budget

    def hold(self, ceiling: Decimal) -> None:
        self._held += ceiling

    def release(self, ceiling: Decimal) -> None:
        self._held -= ceiling

    def charge(self, reply: Reply, question: Question | None) -> bool:
        """False if a budget can no longer be kept, since nothing says what the call may have cost."""
        self._longest_call = max(self._longest_call, (reply.latency_ms or 0) / 1000)
        if reply.unmetered or self.meter.hourly is not None:
            return True
        cost = self.meter.cost(reply)
        bound = self._bound(question) if question and self.budget is not None else None
        if cost is None:
            self.is_known = False
            self._charged += (bound or 0) + self._largest_surprise
            return self.budget is None or bound is not None
        # A hidden system prompt, or an agent's several calls, cost more than the visible text can.
        self._largest_surprise = max(self._largest_surprise, cost - (bound or 0))
        self._charged += cost
        return True

    def _bound(self, question: Question) -> Decimal | None:
        cap, prices = question.settings.get("max_tokens"), self.meter.expected
        if cap is None or prices is None:
            return None
        # No token is shorter than a byte.
        return most_it_can_cost(text_size(question) + _TOKENS_ROUND_A_MESSAGE * len(question.messages), cap, prices)


def text_size(question: Question) -> int:
    return sum(len(message.content.encode()) for message in question.messages)


def require_a_ceiling(system: System, meter: Meter, settings: Settings, option: str) -> None:
    """A budget is a promise, so it is refused where it could not be kept."""
    if meter.expected is None:
        cause = f"a budget needs prices, and there is no list price for {system.label}"
        raise InputError(cause, advice=f"Give them with {option}.")
    if meter.hourly is None and not system.is_function and "max_tokens" not in settings:
        advice = "Lock a number for max_tokens, or leave the budget out."
        raise InputError("a budget needs a cap on output tokens", advice=advice)


def require_one_currency(meters: Iterable[Meter]) -> None:
    currencies = sorted({str(meter.expected.currency) for meter in meters if meter.expected})
    if len(currencies) > 1:
        cause = f"one budget cannot cover both {' and '.join(currencies)}"
        raise InputError(cause, advice="Give the judge's prices in the model's currency, with --judge-prices.")
