"""Prices one request, exactly."""

from decimal import Decimal

from procure.contract.prices import Prices
from procure.contract.sample import Usage


def cost_of(usage: Usage | None, prices: Prices | None) -> Decimal | None:
    """None, never zero, where a count or a rate that is needed is unknown."""
    if usage is None or prices is None or usage.input_tokens is None or usage.output_tokens is None:
        return None
    cached = usage.cached_input_tokens or 0
    parts = (
        (usage.input_tokens - cached, prices.input),
        (cached, prices.cached_input),
        (usage.output_tokens, prices.output),
    )
    if any(tokens < 0 or (tokens and rate is None) for tokens, rate in parts):
        return None
    return sum((tokens * rate for tokens, rate in parts if rate is not None), Decimal(0)) / 1_000_000
