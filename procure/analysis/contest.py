"""The comparable bids under an award rule: as measured, under other weights, or on resampled tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from procure.analysis.bids import Bid
from procure.analysis.frame import Frame
from procure.analysis.gates import minimum_for
from procure.analysis.intervals import Floats
from procure.analysis.measured import Measured
from procure.analysis.methods import Choice, Separated, choose
from procure.analysis.operations import operations_of
from procure.analysis.pairs import Weights, gap_between, score_of
from procure.analysis.significance import LEVEL, sign_flip
from procure.analysis.spend import samples_in
from procure.analysis.standing import Standing
from procure.contract.award import Award
from procure.contract.checked import EvidenceLevel

_EXACT_IN_RESAMPLES = 60


class Contest:
    def __init__(
        self,
        bids: Sequence[Bid],
        frames: Mapping[str, Frame],
        weights: Weights,
        award: Award,
        currency: str | None,
        ratings: Mapping[str, Mapping[str, float]],
    ) -> None:
        self.bids = {bid.label: bid for bid in bids}
        self.frames, self.weights, self.currency = frames, weights, currency
        self.award = award.model_copy(update={"currency": currency})
        self.currency_is_inferred = award.currency is None
        self.standings = {bid.label: self._standing(bid, ratings.get(bid.label, {})) for bid in bids}
        self._differing = cache(self._differing_clusters)
        self.separated = self.test_under(weights)
        self.choice = choose(self.standings.values(), award, self.separated)

    @property
    def unconverted(self) -> list[str]:
        """The currencies of known costs that cannot be compared for want of a rate."""
        spends = (result.spend for bid in self.bids.values() for result in bid.results.values())
        return sorted({spend.currency for spend in spends if spend.currency and spend.currency != self.currency})

    @cached_property
    def in_other_currencies(self) -> set[str]:
        """The bids with those costs."""
        priced = (bid for bid in self.bids.values() if all(r.spend.total is not None for r in bid.results.values()))
        return {bid.label for bid in priced if self.standings[bid.label].cost_per_task is None}

    def test_under(self, weights: Weights) -> Separated:
        return cache(lambda a, b: gap_between(self.bids[a], self.bids[b], weights).p_value < LEVEL)

    def under_suite_weights(self, weights: Weights) -> Choice:
        standings = (
            replace(
                self.standings[label], score=score_of(bid, weights), cost_per_task=self._cost_per_task(bid, weights)
            )
            for label, bid in self.bids.items()
        )
        return choose(standings, self.award, self.test_under(weights))

    def resampled(self, times: int) -> Iterator[Choice]:
        """Draws each suite's clusters again, with replacement, the same draw for every bid."""
        random = np.random.default_rng(self.award.seed)
        tables = {
            name: _Table(frame, [bid.results[name] for bid in self.bids.values()], self.award)
            for name, frame in self.frames.items()
        }
        for _ in range(times):
            draws = {name: table.draw(random) for name, table in tables.items()}
            yield choose(self._redrawn(tables, draws, random), self.award, partial(self._separated_in, draws))

    def _redrawn(
        self, tables: Mapping[str, "_Table"], draws: Mapping[str, Floats], random: np.random.Generator
    ) -> Iterator[Standing]:
        scores = {name: table.scores(draws[name], random) for name, table in tables.items()}
        costs = sum(self.weights[name] * table.costs(draws[name]) for name, table in tables.items())
        slices = {
            (name, part): shares for name, table in tables.items() for part, shares in table.slice_scores(draws[name])
        }
        for row, standing in enumerate(self.standings.values()):
            yield replace(
                standing,
                score=round(sum(weight * scores[name][row] for name, weight in self.weights.items()), 12),
                suite_scores={name: shares[row] for name, shares in scores.items()},
                slice_scores={**standing.slice_scores, **{key: shares[row] for key, shares in slices.items()}}
                if standing.paired
                else standing.slice_scores,
                cost_per_task=None if standing.cost_per_task is None else float(np.asarray(costs)[row]),
            )

    def _separated_in(self, draws: Mapping[str, Floats], a: str, b: str) -> bool:
        parts = []
        for name, frame in self.frames.items():
            scale = frame.repeats if len(self.frames) == 1 else self.weights[name] / float(draws[name] @ frame.sizes)
            where, differences = self._differing(name, a, b)
            parts.append(np.repeat(differences * scale, draws[name][where].astype(int)))
        return sign_flip(np.concatenate(parts), _EXACT_IN_RESAMPLES) < LEVEL

    def _differing_clusters(self, suite: str, a: str, b: str) -> tuple[NDArray[np.intp], Floats]:
        differences = self.bids[a].results[suite].sums - self.bids[b].results[suite].sums
        return np.flatnonzero(differences), differences[differences != 0]

    def _standing(self, bid: Bid, ratings: Mapping[str, float]) -> Standing:
        results = bid.results.values()
        latencies = (
            [operations_of(samples_in(r.checked, r.frame)).latency_p95_ms for r in results]
            if self.award.max_latency_ms
            else [None]
        )
        orders = [result.checked.filed.receipt_order for result in results]
        cost = self._cost_per_task(bid, self.weights)
        return Standing(
            label=bid.label,
            score=score_of(bid, self.weights),
            suite_scores={name: result.score or 0 for name, result in bid.results.items()},
            slice_scores={
                (name, part): _slice_score(result, part)
                for name, result in bid.results.items()
                for part in (result.frame.suite_slices if self.award.min_slice_score is not None else ())
                if minimum_for(part, self.award.min_slice_score) is not None
            },
            cost_per_task=cost,
            latency_p95_ms=None if None in latencies else max(latency or 0 for latency in latencies),
            evidence=weakest_evidence(bid),
            cost_evidence=None
            if any(r.spend.total is None for r in results)
            else "metered"
            if all(r.spend.evidence == "metered" for r in results)
            else "claimed",
            paired=bid.paired,
            ratings=ratings,
            receipt_order=None if None in orders else max(order or 0 for order in orders),
        )

    def _cost_per_task(self, bid: Bid, weights: Weights) -> float | None:
        cost = 0.0
        for name, result in bid.results.items():
            if result.spend.total is None or result.spend.currency != self.currency:
                return None
            cost += weights[name] * float(result.spend.total) / (result.frame.n * result.frame.repeats)
        return cost


def _slice_score(result: Measured, name: str) -> float | None:
    """Unknown without samples, or if the slice holds only hidden tasks that are not compared."""
    members = result.frame.slices.get(name)
    return (
        None
        if result.passes is None or members is None
        else float(result.passes[members].mean()) / result.frame.repeats
    )


def weakest_evidence(bid: Bid) -> EvidenceLevel:
    return min((result.checked.evidence for result in bid.results.values()), key=get_args(EvidenceLevel).index)


class _Table:
    """One suite's figures by bid and cluster."""

    def __init__(self, frame: Frame, results: Sequence[Measured], award: Award) -> None:
        self._frame, self._results = frame, results
        rates = [np.zeros(frame.n) if r.passes is None else r.passes / frame.repeats for r in results]
        spent = [np.zeros(frame.n) if r.spend.total is None else r.spend.by_task / frame.repeats for r in results]
        self._sums, self._costs = (np.array([frame.by_cluster(row) for row in rows]) for rows in (rates, spent))
        self._slices = {
            name: (np.array([frame.by_cluster(row * members) for row in rates]), frame.by_cluster(members))
            for name, members in frame.slices.items()
            if minimum_for(name, award.min_slice_score) is not None
        }

    def draw(self, random: np.random.Generator) -> Floats:
        """How many times each cluster is drawn."""
        clusters = len(self._frame.sizes)
        return np.bincount((random.random(clusters) * clusters).astype(int), minlength=clusters).astype(np.float64)

    def scores(self, draw: Floats, random: np.random.Generator) -> list[float]:
        shares: list[float] = (self._sums @ draw / (self._frame.sizes @ draw)).tolist()
        for row, result in enumerate(self._results):
            if result.passes is None:  # with only a headline, its own sampling error is drawn instead
                shares[row] = float((random.random(round(result.effective_n)) < (result.score or 0)).mean())
        return shares

    def costs(self, draw: Floats) -> Floats:
        per_task: Floats = self._costs @ draw / (self._frame.sizes @ draw)
        return per_task

    def slice_scores(self, draw: Floats) -> Iterator[tuple[str, list[float]]]:
        for name, (sums, sizes) in self._slices.items():
            if drawn := float(sizes @ draw):
                yield name, (sums @ draw / drawn).tolist()
