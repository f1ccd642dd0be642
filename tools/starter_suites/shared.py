"""Seeded chance, invented names and number formats that the generators have in common."""

import random
import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, TypeVar

Task = dict[str, Any]
Item = TypeVar("Item")

_MONTHS = "January February March April May June July August September October November December"
_NAME_STARTS = "Brev Calv Drox Elv Fenz Glim Hux Ixt Jorv Kelz Lumv Morq Nuv Orz Pelv Quiv Rusk Sorv Tesq Ulv Vrenn Wix"
_NAME_ENDS = "adrix ellune ombra ithra uvane orrix aquor endal ystra olvia"
_ALTERNATIVES = re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]")


class Dice:
    """Built on `Random.random` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random

    def between(self, low: int, high: int, step: int = 1) -> int:
        return low + step * int(self._random() * ((high - low) // step + 1))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self._random())

    def amount(self, low: int, high: int) -> Decimal:
        return Decimal(self.between(low * 100, high * 100, self.pick((1, 5, 50, 100)))).scaleb(-2)

    def decimal(self, options: str) -> Decimal:
        return Decimal(self.pick(options.split()))

    def day(self) -> date:
        return date(2025, 1, 1) + timedelta(self.between(0, 640))

    def phrase(self, text: str) -> str:
        """Replaces each `[this|that]` with one of its alternatives."""
        return _ALTERNATIVES.sub(lambda match: self.pick(match[1].split("|")), text)

    def company_names(self) -> list[str]:
        return self.shuffled(start + end for start in _NAME_STARTS.split() for end in _NAME_ENDS.split())


def cents(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


def month_name(day: date) -> str:
    """`strftime` would follow the locale."""
    return _MONTHS.split()[day.month - 1]


def numbered(dice: Dice, prefix: str, tasks: Iterable[Task]) -> list[Task]:
    """Shuffles before numbering, so that neither order nor id hints at an answer."""
    return [{"id": f"{prefix}-{number:03}", **task} for number, task in enumerate(dice.shuffled(tasks), 1)]
