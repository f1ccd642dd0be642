"""Gates a model upgrade: exits 1 unless the new model is shown to be about as good, and is not much dearer.

Usage: python examples/gate_upgrade.py SUITE CURRENT_MODEL NEW_MODEL
"""

import asyncio
import sys
from decimal import Decimal

import procure

LARGEST_DROP = 0.03
LARGEST_COST_RATIO = Decimal("1.2")


async def obstacles(suite: str, current_model: str, new_model: str) -> list[str]:
    current, new = await asyncio.gather(procure.arun(suite, current_model), procure.arun(suite, new_model))
    checked = procure.check([current, new], suite=suite)
    if not checked.ok:  # as when a run is unfinished
        return [finding.message for claim in checked.claims for finding in claim.findings]

    found = []
    gap = procure.diff(current, new, suite=suite).gap
    print(f"Current: {current.summary.score:.1%}. New: {new.summary.score:.1%}.")
    if gap is None:
        found.append("Some of the current model's calls failed, so its score is no baseline.")
    elif gap.interval[0] < -LARGEST_DROP:
        found.append(f"A drop of more than {LARGEST_DROP:.0%} cannot be ruled out.")
    before, after = current.summary.cost_per_success, new.summary.cost_per_success
    if before is None or after is None:
        found.append("The cost per success is not known.")
    elif after > before * LARGEST_COST_RATIO:
        found.append(f"A success would cost {after:.3g} instead of {before:.3g}.")
    return found


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    sys.exit("\n".join(asyncio.run(obstacles(*sys.argv[1:]))) or 0)
