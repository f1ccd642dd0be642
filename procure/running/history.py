"""Every run that the buyer has started, and the digests of the claims that came of them."""

from procure.contract.base import Record
from procure.contract.claim import Claim
from procure.contract.prices import Prices
from procure.contract.run_output import RunSummary
from procure.running.database import Database
from procure.running.output import claim_digest


class Setup(Record):
    """What tells one run from another, and what is needed to price its journal."""

    identity: str
    """A digest of the suite, the tasks and the system."""
    model: str
    origin: str
    model_version: str | None
    """As the buyer gave it, like the vendor."""
    vendor: str | None
    prices: Prices | None
    seller: str | None


class History(Database):
    tables = (
        "runs (id TEXT PRIMARY KEY, identity TEXT, setup TEXT, summary TEXT)",
        "claims (digest TEXT, vendor TEXT, run TEXT, PRIMARY KEY (digest, vendor))",
    )

    def runs(self, identity: str | None = None) -> list[tuple[Setup, RunSummary]]:
        """The oldest first."""
        rows = self.execute(
            "SELECT setup, summary FROM runs WHERE ? IN (identity, '') ORDER BY rowid", (identity or "",)
        )
        return [(Setup.model_validate_json(setup), RunSummary.model_validate_json(summary)) for setup, summary in rows]

    def run_to_continue(self, wanted: Setup, finished_output: str | None) -> tuple[Setup, RunSummary] | None:
        """The latest such run if it has calls to make; else a finished one that was written to this same file."""
        alike = [
            (setup, summary)
            for setup, summary in self.runs(wanted.identity)
            if _agree(setup.model_version, wanted.model_version) and _agree(setup.vendor, wanted.vendor)
        ]
        if alike and (alike[-1][1].status != "complete" or alike[-1][1].failed_in_transit):
            return alike[-1]
        return next((run for run in reversed(alike) if finished_output and run[1].output == finished_output), None)

    def configurations_tried(self, setup: Setup, run: RunSummary) -> int:
        """Each run of this vendor's model on any version of the suite is a result that could have been picked."""
        others = [
            other
            for other_setup, other in self.runs()
            if (other_setup.model, other.suite) == (setup.model, run.suite)
            and (other.vendor == run.vendor or _is_same_offer(other_setup, setup))
        ]
        # A run that was killed never said how far it got.
        return 1 + sum(o.id != run.id and not o.subset and (o.done > o.errors or o.status == "running") for o in others)

    def save(self, setup: Setup, summary: RunSummary) -> None:
        self.execute(
            "INSERT INTO runs VALUES (?, ?, ?, ?)"
            " ON CONFLICT (id) DO UPDATE SET setup = excluded.setup, summary = excluded.summary",
            (summary.id, setup.identity, setup.model_dump_json(), summary.model_dump_json()),
        )

    def vouch_for(self, claim: Claim, vendor: str, run_id: str) -> None:
        self.execute("REPLACE INTO claims VALUES (?, ?, ?)", (claim_digest(claim), vendor, run_id))

    def has_produced(self, claim: Claim, vendor: str | None) -> bool:
        """The vendor's name stands outside the claim, but changing it is an edit too."""
        if not (claim.run and self.execute("SELECT 1 FROM runs WHERE id = ?", (claim.run.id,))):
            return False
        rows = self.execute("SELECT vendor FROM claims WHERE digest = ?", (claim_digest(claim),))
        return any(vendor in (None, named) for (named,) in rows)


def _is_same_offer(one: Setup, other: Setup) -> bool:
    """Naming the vendor only on a later run does not wipe the slate."""
    return one.origin == other.origin and _agree(one.vendor, other.vendor)


def _agree(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one == other
