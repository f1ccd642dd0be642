"""JSON and JSON Lines. A duplicate key is refused, since two programs could read it two ways."""

import re
from collections.abc import Iterator
from typing import Any

import jiter

from procure.contract.errors import InputError
from procure.files.text import decode

_POSITION = re.compile(r" at line (\d+) column (\d+)$")
_ESCAPE = re.compile(rb"\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|(u[dD][89a-fA-F]..)|.)")


def parse_json(data: bytes, file: object, *, exact: bool = False) -> Any:
    """Reads bare NaN and Infinity, which harnesses write. With `exact`, decimals stay as written, as Decimal."""
    try:
        return _parse(data, exact)
    except ValueError:
        return _parse_carefully(decode(data, file).encode(), file, exact, first_line=1)


def parse_json_lines(data: bytes, file: object, *, exact: bool = False) -> Iterator[tuple[int, Any]]:
    """Each value with its line number. Blank lines are passed over."""
    for number, line in enumerate(decode(data, file).encode().splitlines(), 1):
        line = line.removeprefix(b"\xef\xbb\xbf")  # left behind where files were joined
        if line.strip():
            yield number, _parse_carefully(line, file, exact, first_line=number)


def _parse(data: bytes, exact: bool) -> Any:
    mode = "decimal" if exact else "float"
    return jiter.from_json(data, allow_inf_nan=True, catch_duplicate_keys=True, float_mode=mode)  # type: ignore[arg-type]


def _parse_carefully(data: bytes, file: object, exact: bool, first_line: int) -> Any:
    try:
        try:
            return _parse(data, exact)
        except ValueError as error:
            if "surrogate" not in str(error) and "hex escape" not in str(error):
                raise
            # An output cut off inside an emoji leaves half a surrogate pair.
            return _parse(_ESCAPE.sub(lambda match: rb"\ufffd" if match[1] else match[0], data), exact)
    except (ValueError, ArithmeticError) as error:
        raise _explained(str(error), file, first_line) from None


def _explained(problem: str, file: object, first_line: int) -> InputError:
    position = _POSITION.search(problem)
    place = f"line {int(position[1]) + first_line - 1}, column {position[2]}" if position else None
    problem = _POSITION.sub("", problem)
    if "duplicate key" in problem:
        cause, advice = problem.removeprefix("Detected ")[:200], "Keep one of the two."
    elif problem.startswith("EOF"):
        cause, advice = "the JSON ends too early", "The file looks cut off: get a complete copy."
    elif "recursion" in problem:
        cause, advice = "is nested deeper than the limit of 200 levels", "Check that this is the right file."
    else:
        cause, advice = f"is not valid JSON: {problem}", "Correct it there; JSON allows no comments or trailing commas."
    return InputError(cause, file=file, place=place, advice=advice)
