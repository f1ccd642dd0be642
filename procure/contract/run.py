"""What a run records about itself, beside its samples."""

from procure.contract.base import Record
from procure.contract.values import StatedCount


class RunRecord(Record):
    """Like everything in a file, this is only a claim until the buyer's own history confirms it."""

    unmetered_calls: StatedCount = None
    """Calls that returned no answer, and so are left out of the cost."""
