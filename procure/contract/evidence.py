"""Everything that a decision rests on."""

from dataclasses import dataclass, field
from datetime import date

from procure.contract.award import Award, Ratings
from procure.contract.declaration import Declaration
from procure.contract.filed import FiledClaim
from procure.contract.policy import Policy
from procure.contract.suite import Suite
from procure.contract.tender import TenderRecord

RULES_VERSION = "1"
"""Of the checks and the analysis together. Any change that can alter a decision raises it."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The same evidence always gives the same decision: nothing else, not even the clock, is consulted."""

    suites: tuple[Suite, ...]
    claims: tuple[tuple[FiledClaim, str], ...]
    """Each with the name of the suite that it is held to."""
    policy: Policy
    award: Award
    as_of: date
    declarations: tuple[Declaration, ...] = ()
    ratings: Ratings = field(default_factory=Ratings)
    tender: TenderRecord | None = None
    errors: tuple[str, ...] = ()
    """Why inputs could not be read."""
    notes: tuple[str, ...] = ()
    """What was passed over or not used in reading them."""
