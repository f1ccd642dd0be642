"""Base classes of the data models."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticCustomError

from procure.contract.wording import quote, suggest


class Record(BaseModel):
    """Immutable data. Unknown keys are ignored."""

    # Building validators on first use keeps the command line quick to start.
    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)


class Authored(Record):
    """Data that the buyer writes. An unknown key is an error, since ignoring a typo would weaken the rules."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict) and cls.model_config.get("extra") == "forbid":
            refuse_unknown(data, cls.model_fields)
        return data


def refuse_unknown(names: Iterable[str], known: Iterable[str], kind: str = "key") -> None:
    """For use in a validator: fails on the first name that is not known, with a suggestion."""
    known = list(known)
    for name in names:
        if name not in known:
            advice = suggest(str(name), known) if known else "Remove it."
            raise advised(f"unknown {kind} {quote(name)}", advice)


def advised(cause: str, advice: str) -> PydanticCustomError:
    """A validation failure that brings its own advice."""
    return PydanticCustomError("advised", "{cause}", {"cause": cause, "advice": advice})
