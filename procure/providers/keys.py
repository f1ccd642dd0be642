"""API keys, from the environment or else the operating system's keyring."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from procure.contract.errors import InputError
from procure.providers.api import from_environment

_SERVICE = "procure"


@dataclass(frozen=True)
class Key:
    value: str = field(repr=False)
    variable: str
    kept_in: Literal["environment", "keyring"]


def find_key(variables: Sequence[str]) -> Key | None:
    for variable in variables:
        if value := from_environment(variable):
            return Key(_checked(value, variable), variable, "environment")
    import keyring  # slow to import

    try:
        stored = keyring.get_password(_SERVICE, variables[0])
    except Exception:  # each back end fails in its own way, and any failure means that there is no key to be had
        return None
    return Key(_checked(stored, "the keyring"), variables[0], "keyring") if stored else None


def store_key(variables: Sequence[str], value: str) -> None:
    import keyring

    value = _checked(value.strip(), "the key")
    try:
        keyring.set_password(_SERVICE, variables[0], value)
        kept = keyring.get_password(_SERVICE, variables[0]) == value
    except Exception:
        kept = False
    if not kept:
        raise _no_keyring(variables)


def delete_key(variables: Sequence[str]) -> bool:
    """False if there was none."""
    import keyring

    try:
        if keyring.get_password(_SERVICE, variables[0]) is None:
            return False
        keyring.delete_password(_SERVICE, variables[0])
    except Exception:
        raise _no_keyring(variables) from None
    return True


def _no_keyring(variables: Sequence[str]) -> InputError:
    advice = f"Keep the key in the environment variable {' or '.join(variables)} instead."
    return InputError("this machine has no keyring that can be used", advice=advice)


def _checked(value: str, where: str) -> str:
    if not value or not all("!" <= character <= "~" for character in value):
        cause = "is empty, or holds spaces or other characters that no key has"
        raise InputError(cause, place=where, advice="Copy the key again.")
    return value
