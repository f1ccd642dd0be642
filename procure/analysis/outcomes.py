"""Why each bid won or lost, and why there may be no award."""

from procure.analysis.bids import Bid
from procure.analysis.contest import Contest
from procure.analysis.gates import conditions, described
from procure.analysis.methods import is_eligible, is_within_margin, points_of
from procure.analysis.rule_text import cost_name
from procure.analysis.standing import Standing
from procure.contract.wording import count, money, percent, points, some


def obstacle(contest: Contest) -> str | None:
    """Why no award can be recommended, if that is so."""
    award = contest.award
    eligible = [standing for standing in contest.standings.values() if is_eligible(standing, award)]
    if not contest.standings:
        return "No bid is comparable."
    if contest.unconverted and _turns_on_currency(contest):
        named = some(sorted({*contest.unconverted, *filter(None, [contest.currency])}), 10)
        return f"Costs are in {named}, and the award rule gives no exchange rate for them."
    if not eligible:
        passed_some = any(standing.score for standing in contest.standings.values())
        return "No comparable bid meets the gates." if passed_some else "No comparable bid passed any task."
    if unrated := [s.label for s in eligible if any(name not in s.ratings for name in award.criteria)]:
        return f"People's ratings on {some(award.criteria)} are not complete for {some(unrated)}."
    if contest.choice.winner is None and contest.choice.level:
        return (
            f"{some((s.label for s in contest.choice.level), 6)} are exactly level,"
            " and the award rule does not break the tie."
        )
    return None if contest.choice.winner else "No eligible bid has a known cost, and the award rule decides on cost."


def _turns_on_currency(contest: Contest) -> bool:
    """A bid must not lose because the buyer has yet to state a rate."""
    award, best = contest.award, contest.choice.best
    amounts = (award.max_cost_per_success, award.max_cost_per_task, award.max_projected_spend, award.min_cost_evidence)
    if award.method != "best_then_cheapest" or any(amount is not None for amount in amounts):
        return True
    close = [
        standing
        for standing in contest.standings.values()
        if best and is_eligible(standing, award) and is_within_margin(standing, best, award)
        if standing.paired and best.paired and not contest.separated(best.label, standing.label)
        if all(result.spend.total is not None for result in contest.bids[standing.label].results.values())
    ]
    return len(close) > 1 and any(standing.cost_per_task is None for standing in close)


def outcome_of(bid: Bid, contest: Contest, winner: Standing | None) -> str:
    if not bid.comparable:
        blocking = [finding for finding in bid.findings if finding.severity == "blocking"]
        missing = [finding.field or "" for finding in blocking if finding.code == "missing_field"]
        others = [finding.message for finding in blocking if finding.code != "missing_field"]
        reasons = [*others[:2], *([f"It does not state {some(missing, 4)}."] if missing else [])]
        more = (
            f" There {'is' if len(others) == 3 else 'are'} {count(len(others) - 2, 'more reason')}."
            if len(others) > 2
            else ""
        )
        return " ".join(reasons) + more
    standing = contest.standings[bid.label]
    if missed := [
        described(condition, contest.currency).detail
        for condition in conditions(standing, contest.award)
        if not condition.met
    ]:
        return " ".join(missed[:2]) + (f" It misses {count(len(missed) - 2, 'more gate')}." if len(missed) > 2 else "")
    if standing.score == 0:
        return "It passed no task."
    if winner is None:
        return "It is eligible, but no award is recommended."
    if standing is winner:
        return "Recommended."
    if standing in contest.choice.level:
        return "It is level with the recommended bid, and lost the tie-break."
    return _why_behind(standing, winner, contest)


def _why_behind(standing: Standing, winner: Standing, contest: Contest) -> str:
    award, best = contest.award, contest.choice.best
    if award.method == "price_quality":
        own, top = (sum(points_of(s, award).values()) for s in (standing, winner))
        return f"It has {own:.2f} points against the recommended bid's {top:.2f}."
    if best and not is_within_margin(standing, best, award):
        gap = points(best.score - standing.score)
        return (
            f"Its score of {percent(standing.score)} is {gap} below the best,"
            f" outside the margin of {points(award.margin)}."
        )
    if best and not (standing.paired and best.paired):
        whose = "it has" if not standing.paired else "the best bid has"
        return f"It is within the margin, but {whose} no samples for the paired test."
    if best and contest.separated(best.label, standing.label):
        return "It is within the margin, but the paired test shows it to be behind the best score."
    own_cost, winning_cost = standing.deciding_cost(award), winner.deciding_cost(award)
    if own_cost is None or winning_cost is None:
        return (
            f"{'Its cost' if own_cost is None else 'The cost of the best bid'} is not known, so it cannot win on cost."
        )
    if own_cost == winning_cost:
        return "It costs the same as the recommended bid, and scores lower."
    return (
        f"Its {cost_name(award)} is {money(own_cost, contest.currency)} against"
        f" {money(winning_cost, contest.currency)}."
    )
