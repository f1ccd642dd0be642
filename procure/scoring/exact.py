"""The answer is the target and nothing else."""

from procure.contract.filed import Verdict
from procure.contract.suite import Task
from procure.scoring.answers import bare, stated_answer
from procure.scoring.base import NO_ANSWER, Options, Scorer, accepted_texts
from procure.scoring.numbers import same_amount


class TextOptions(Options):
    case_sensitive: bool = False

    def fold(self, text: str) -> str:
        return text if self.case_sensitive else text.casefold()


class Exact(Scorer[TextOptions]):
    """Compares the whole output, or what it marks as its answer.

    Spacing, emphasis, quotes, a code fence and a final full stop do not count. `18.0` is `18`; `007` is not `7`.
    """

    options_type = TextOptions

    def check_target(self, task: Task) -> None:
        accepted_texts(task.target)

    def mark(self, answer: str, task: Task) -> Verdict:
        readings = [bare(text) for text in (answer, stated_answer(answer)) if text]
        targets = [bare(text) for text in accepted_texts(task.target)]
        for reading in readings:
            if any(self.options.fold(reading) == self.options.fold(t) or same_amount(reading, t) for t in targets):
                return Verdict(True, reading)
        return Verdict(False, readings[-1]) if readings else NO_ANSWER
