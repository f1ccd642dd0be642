"""The answer is one number."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from procure.contract.filed import Verdict
from procure.contract.suite import Task
from procure.contract.values import Number as Real
from procure.scoring.answers import are_alternatives, is_negated, says_or, stated_answer
from procure.scoring.base import NO_ANSWER, Options, Scorer, accepted_texts
from procure.scoring.numbers import Number, numbers_in, only_number, undressed

_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_SMALL_NUMBERS = {word: value for value, word in enumerate(_WORDS.split())}
_ASIDE = re.compile(r"(?<=\S) ?\((?!\W{0,3}(?:or|maybe|perhaps|possibly)\b)[^()\n]{1,200}\)")
_SENTENCE_END = re.compile(r"(?<=[.!;])\s+(?!or\b|maybe|perhaps|possibly|altern)(?=[A-Z])|,? (?:because|since) ", re.I)
_ARITHMETIC = re.compile(r"[\s$€£%()]*+(?:[+*/×÷x^]|\\times|\\cdot|\\div)[\s$€£(]*+")
_EQUALS = re.compile(r"=|≈|\\approx")
_BOLD = re.compile(r"\*\*([^*\n]{1,80})\*\*")


class NumericOptions(Options):
    tolerance: Annotated[Real, Field(ge=0)] = 0
    """The largest absolute error that passes."""
    relative_tolerance: Annotated[Real, Field(ge=0, lt=1)] = 0
    """The largest error that passes, as a share of the target."""
    decimal_separator: Literal[".", ","] = "."


class Numeric(Scorer[NumericOptions]):
    """Reads the number that the output marks as its answer, or else its last one.

    `$1,234.50`, `\\boxed{18}`, `18.0`, `3/4` and `9 * 2 = 18` are read as their values. `60%` is 60, not 0.6.
    `17 or 18`, `17, 18` and `17-18` are hedges, and an unfinished sum such as `9 * 2` is no answer.
    """

    options_type = NumericOptions

    def check_target(self, task: Task) -> None:
        self._targets(task)

    def mark(self, answer: str, task: Task) -> Verdict:
        number = self._answer(answer)
        if number is None:
            return NO_ANSWER
        absolute, relative = Fraction(str(self.options.tolerance)), Fraction(str(self.options.relative_tolerance))
        passed = any(
            abs(number.value - target) <= max(absolute, relative * abs(target)) for target in self._targets(task)
        )
        return Verdict(passed, number.text)

    def _targets(self, task: Task) -> list[Fraction]:
        targets = [only_number(text, self.options.decimal_separator) for text in accepted_texts(task.target)]
        if None in targets:
            raise ValueError(f'it is not one number with "{self.options.decimal_separator}" as its decimal separator')
        return [target for target in targets if target is not None]

    def _answer(self, text: str) -> Number | None:
        marked = stated_answer(text)
        if marked is None or not re.search(r"\d", marked):
            word = (marked or text).strip(" \n*.$").casefold()
            if word in _SMALL_NUMBERS:
                return Number(Fraction(_SMALL_NUMBERS[word]), word, 0, len(word))
            marked = text if self.options.answer_pattern else _lone_bold_number(text)
        if marked is None:
            return self._pick(undressed(text), last=True)
        sentences = _SENTENCE_END.split(undressed(marked))
        sentence = next((sentence for sentence in sentences if re.search(r"\d", sentence)), "")
        return self._pick(_without_asides(sentence), last=False, results_only=True)

    def _pick(self, text: str, *, last: bool, results_only: bool = False) -> Number | None:
        if results_only and not says_or(text[:60]):
            text = _EQUALS.split(text)[-1]
        elif last:
            head, _, final_line = text.rstrip().rpartition("\n")
            text = f"{head}\n{_without_asides(final_line)}"
        found = [
            number for number in numbers_in(text, self.options.decimal_separator) if not is_negated(text, number.start)
        ]
        if not found:
            return None
        chosen, *others = reversed(found) if last else found
        edge = chosen
        for other in others:
            gap = text[other.end : edge.start] if last else text[edge.end : other.start]
            if _ARITHMETIC.fullmatch(gap) or (other.value != chosen.value and _offers_both(gap)):
                return None
            if other.value != chosen.value:
                break
            edge = other
        return chosen


def _offers_both(gap: str) -> bool:
    """`= 9\\n\\n18` is a conclusion and `= 18` a result, but `17, 18` and `17\\n18` are lists."""
    if says_or(gap) and not _EQUALS.search(gap) and not re.search(r"[.:]\s", gap.partition(" or ")[2]):
        return len(gap) <= 40
    return are_alternatives(gap) and not re.search(r"[=≈>→:]|\n\n|\.\s|\bis\b", gap)


def _without_asides(text: str) -> str:
    """`18 (9 eggs at $2)` answers 18. An aside that holds the only number is the answer."""
    shorter = _ASIDE.sub("", text)
    return shorter if re.search(r"\d", shorter) else text


def _lone_bold_number(text: str) -> str | None:
    """The last line from its bold number on, if it has just one: `She makes **$18** from 9 eggs`."""
    line = text.rstrip().rpartition("\n")[2]
    bold = [
        match
        for match in _BOLD.finditer(line)
        if re.search(r"\d", match[1]) and ":" not in line[match.start() : match.end() + 1]
    ]
    if len(bold) != 1 or says_or(line[max(0, bold[0].start() - 20) : bold[0].start()]):
        return None
    return line[bold[0].start() :] if only_number(bold[0][1]) is not None else None
