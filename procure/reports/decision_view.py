"""A decision's figures as words, shared by every report so that they all say the same."""

from decimal import Decimal

from procure.contract.decision import Candidate, Decision, Figures, Operations
from procure.contract.wording import money, percent

EVIDENCE = {
    "claimed": "claimed",
    "rescored": "re-scored",
    "buyer_run": "buyer's run",
    "metered": "metered",
    None: "unknown",
}
_RATES = ("retry", "refusal", "truncation", "error", "escalation", "correction")


def score(figures: Figures) -> str:
    return "no score" if figures.score is None else percent(figures.score)


def interval(span: tuple[float, float] | None) -> str:
    return "" if span is None else f"{span[0] * 100:.1f}–{percent(span[1])}"


def rank(figures: Figures) -> str:
    if figures.rank_range is None:
        return ""
    best, worst = figures.rank_range
    return str(best) if best == worst else f"{best}–{worst}"


def amount(value: Decimal | None, currency: str | None) -> str:
    return "unknown" if value is None else money(value, currency)


def cost_per_success(figures: Figures) -> str:
    undefined = figures.cost_per_success is None and figures.cost_per_task is not None
    return "undefined" if undefined else amount(figures.cost_per_success, figures.currency)


def cost_interval(figures: Figures) -> str:
    span = figures.cost_per_success_interval
    return "" if span is None else f"{money(span[0], None)}–{money(span[1], None)}"


def evidence(figures: Figures) -> str:
    return EVIDENCE[figures.evidence] + ("" if figures.paired or figures.score is None else ", no samples")


def status(candidate: Candidate, decision: Decision) -> str:
    if candidate.verdict != "comparable":
        return "Non-comparable"
    if candidate.label == decision.recommendation.label:
        return "Recommended"
    return "Eligible" if candidate.eligible else "Not eligible"


def latency(operations: Operations) -> str:
    if operations.latency_p50_ms is None or operations.latency_p95_ms is None:
        return "not recorded"
    return f"{operations.latency_p50_ms:,.0f} ms typical, {operations.latency_p95_ms:,.0f} ms at the 95th percentile"


def rates(operations: Operations) -> str:
    shares = {name: getattr(operations, f"{name}_rate") for name in _RATES}
    return ", ".join(f"{name} {percent(share)}" for name, share in shares.items() if share is not None)


def p_value(value: float) -> str:
    return "< 0.0001" if value < 0.0001 else f"{value:.4f}"


def comparable(decision: Decision) -> list[Candidate]:
    return [candidate for candidate in decision.candidates if candidate.verdict == "comparable"]


def non_comparable(decision: Decision) -> list[Candidate]:
    return [candidate for candidate in decision.candidates if candidate.verdict != "comparable"]


def ranks_quality(decision: Decision) -> bool:
    return decision.award.method != "lowest_price_acceptable"
