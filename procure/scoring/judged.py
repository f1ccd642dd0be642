"""A model grades the answer. Its verdicts are obtained once, by the buyer, and stored."""

from procure.contract.errors import InputError
from procure.contract.filed import Verdict
from procure.contract.suite import Task
from procure.scoring.base import Options, Scorer


class Judged(Scorer[Options]):
    """Stands in the lock for the judge. A target is optional, since the rubric may be all that the judge needs."""

    def check_target(self, task: Task) -> None:
        if isinstance(task.target, str) and not task.target.strip():
            raise ValueError("it is blank; leave it out if the rubric needs no reference answer")

    def mark(self, answer: str, task: Task) -> Verdict:
        raise InputError("this suite is graded by a model", advice="Grade the outputs with `procure judge`.")
