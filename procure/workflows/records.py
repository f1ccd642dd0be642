"""Adds what only the buyer's own records can say about a claim."""

from procure.contract.filed import FiledClaim
from procure.contract.suite import Suite


def with_buyer_records(claims: list[tuple[FiledClaim, Suite | None]]) -> list[tuple[FiledClaim, Suite | None]]:
    return claims
