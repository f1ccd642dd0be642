"""`procure check` on one small file against `every_eval_ever validate` on one, whole process."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import PEERS, PROCURE, conclude, measure, medians

ROUNDS = 21
CLAIM = {
    "model": {"name": "invented-model", "version": "1"},
    "benchmark": {"name": "invented-quiz", "split": "test"},
    "generation": {"temperature": 0, "max_tokens": 400},
    "result": {"metric": "accuracy", "score": 0.75, "unit": "proportion", "n": 100},
}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "claim.json").write_text(json.dumps({"vendor": "Invented Vendor", "claims": [CLAIM]}))
        measure([PROCURE, "export", "claim.json", "--to", "eee", "-o", "eee"], folder)
        theirs = next(folder.glob("eee/**/*.json"))
        commands = {
            "procure check, own format": [PROCURE, "check", "claim.json", "--policy", "minimal"],
            "procure check, the peer's file": [PROCURE, "check", theirs, "--policy", "minimal"],
            "every_eval_ever validate": [PEERS / "every_eval_ever", "validate", theirs],
        }
        costs = medians([measure(command, folder) for command in commands.values()] for _ in range(ROUNDS))
    for title, cost in zip(commands, costs, strict=True):
        print(f"{title:32} {cost}  {cost.wall / costs[-1].wall:.2f} of the peer's time")
    conclude({"no slower than the peer": max(cost.wall for cost in costs) == costs[-1].wall})


if __name__ == "__main__":
    main()
