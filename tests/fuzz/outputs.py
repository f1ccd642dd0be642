"""Model outputs made of the pieces that the scorers look for, and a scorer of each kind to read them."""

from tests.support.scoring import scorer_and_task

PIECES = (
    *("1", "18", "0", "1,000", "1.5", "1/2", "1/0", "1e99", "10^", "1e999999999", "NaN", "9" * 5000, "²", "٣"),
    *("-", ",", ".", ". ", ", ", " ", "\n", "\n\n", "\t", "$", "%", "=", "—", ":", "!", "<", '"', "'"),
    *("İ", "ß", "ı", "ſ", "é", "\u0301", "\0", "*", "**", "_", "`", "```", "(", ")", "[", "]", "{", "}"),
    *("A", "B", "a", "x", "A) ", "(b)", "**B** ", "**18** ", "cat ", "dog ", "Oslo ", "Rome ", "#7 "),
    *("or ", "not ", "is ", "if ", "the ", "maybe ", "because ", "option ", " million", " mıllıon"),
    *("Answer: ", "answer", "#### ", "<answer>", "<think>", "</think>", "\\boxed{", "\\boxed{1}", "\\text{"),
    *("\\frac{1}{2}", '{"total": ', '{"total": 5.5} ', '{"a": 1} ', '"day": "5 March 2026"'),
)
_SCORERS = {
    "numeric": ("numeric", "18", {}),
    "decimal comma": ("numeric", "1,5", {"decimal_separator": ",", "tolerance": 0.1}),
    "answer line": ("numeric", "18", {"answer_pattern": "(?m)^Answer: (.*)$"}),
    "exact": ("exact", "18", {}),
    "contains": ("contains", "cat", {"others": ["dog", "18"]}),
    "regex": ("regex", "7", {"pattern": r"#(\d+)"}),
    "letters": ("multiple_choice", "B", {"task": {"choices": ["Rome", "Oslo"]}}),
    "labels": ("multiple_choice", "cat", {"others": ["dog", "Oslo"]}),
    "fields": ("json_fields", {"total": 5.5, "day": "2026-03-05"}, {}),
}


def scorers():
    return {kind: scorer_and_task(name, target, **options) for kind, (name, target, options) in _SCORERS.items()}


def output_from(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(1, 14)))
