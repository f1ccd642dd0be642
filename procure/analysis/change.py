"""How far one run's score lies from another's, on the same tasks."""

from procure.analysis.bids import Bid, is_public_only
from procure.analysis.frame import Frame
from procure.analysis.measured import measure
from procure.analysis.pairs import gap_between
from procure.contract.checked import CheckedClaim
from procure.contract.diff import ScoreGap
from procure.contract.suite import Suite

_NOT_THE_SAME_TASKS = ("suite_mismatch", "task_set_mismatch", "incomplete_run")


def score_gap(a: CheckedClaim, b: CheckedClaim, suite: Suite) -> ScoreGap | None:
    """None unless both are whole runs of the suite: a task that A lacks would count in B's favour."""
    for checked in (a, b):
        if checked.marks is None or any(
            finding.code in _NOT_THE_SAME_TASKS and finding.severity == "blocking" for finding in checked.findings
        ):
            return None
    frame = Frame(suite, public_only=is_public_only(a) or is_public_only(b))
    first, second = (Bid("", None, results={suite.name: measure(checked, frame)}) for checked in (a, b))
    gap = gap_between(second, first, {suite.name: 1.0})
    return ScoreGap(difference=gap.difference, interval=gap.interval, p_value=gap.p_value)
