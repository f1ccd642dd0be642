"""A simple stand-in for the suite's scorer, so that the harness can show a score with nothing else installed.

The score that counts is the one that `procure check --suite` works out from the logged outputs.
"""

import json
import re
from typing import Any

_NUMBER = re.compile(r"-?(?:\d[\d,]*\.?\d*|\.\d+)")
_STATED = re.compile(r"(?is).*answer(?: is|\W{0,3}:)")


def passes(output: str, task: dict[str, Any], scorer: dict[str, Any]) -> bool:
    answer: str | None = re.sub(r"(?s)\A.*</think>", "", output)
    for pattern in filter(None, (scorer.get("answer_pattern"), scorer.get("pattern"))):
        found = list(re.finditer(pattern, answer or ""))
        answer = next((group for group in found[-1].groups() if group is not None), found[-1][0]) if found else None
    targets = task["target"] if isinstance(task["target"], list) else [task["target"]]
    return answer is not None and any(MARKERS[scorer["name"]](answer, target, task, scorer) for target in targets)


def _bare(text: Any, scorer: dict[str, Any]) -> str:
    bare = " ".join(str(text).split()).strip("*_`\"'.() ")
    return bare if scorer.get("case_sensitive") else bare.casefold()


def _last_number(text: Any, scorer: dict[str, Any]) -> float | None:
    if scorer.get("decimal_separator") == ",":
        text = str(text).translate(str.maketrans(",.", ".,"))
    numbers = _NUMBER.findall(str(text))
    return float(numbers[-1].replace(",", "")) if numbers else None


def _numeric(answer: str, target: Any, task: dict[str, Any], scorer: dict[str, Any]) -> bool:
    given, right = _last_number(answer, scorer), _last_number(target, scorer)
    if given is None or right is None:
        return False
    allowed = max(float(scorer.get("tolerance", 0)), float(scorer.get("relative_tolerance", 0)) * abs(right))
    return abs(given - right) <= allowed + 1e-9


def _exact(answer: str, target: Any, task: dict[str, Any], scorer: dict[str, Any]) -> bool:
    return _bare(target, scorer) in (_bare(answer, scorer), _bare(_STATED.sub("", answer), scorer))


def _contains(answer: str, target: Any, task: dict[str, Any], scorer: dict[str, Any]) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(_bare(target, scorer))}(?!\w)", _bare(answer, scorer)))


def _regex(answer: str, target: Any, task: dict[str, Any], scorer: dict[str, Any]) -> bool:
    if scorer.get("pattern"):
        return _exact(answer, target, task, scorer)
    return bool(re.search(target, answer, 0 if scorer.get("case_sensitive") else re.I))


def _multiple_choice(answer: str, target: Any, task: dict[str, Any], scorer: dict[str, Any]) -> bool:
    choices = task.get("choices") or scorer.get("choices") or ()
    options = [(letter, choice) for letter, choice in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", choices, strict=False)]
    spellings = next(([*pair, ". ".join(pair), ") ".join(pair)] for pair in options if target in pair), [target])
    return any(_exact(answer, spelling, task, scorer) for spelling in spellings)


def _json_fields(answer: str, target: Any, task: dict[str, Any], scorer: dict[str, Any]) -> bool:
    try:
        given = json.loads(answer[answer.index("{") : answer.rindex("}") + 1])
        right = json.loads(target) if isinstance(target, str) else target
    except ValueError:
        return False
    return all(given.get(key) == value or _bare(given.get(key), {}) == _bare(value, {}) for key, value in right.items())


MARKERS = {
    "numeric": _numeric,
    "exact": _exact,
    "contains": _contains,
    "regex": _regex,
    "multiple_choice": _multiple_choice,
    "json_fields": _json_fields,
}
