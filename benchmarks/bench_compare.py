"""`procure compare` on 20 invented vendors and 10,000 tasks, beside merely parsing the same files with `json`."""

import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import PROCURE, conclude, measure, medians
from tests.support.builders import AS_OF, claim_for, locked_suite, submission, sum_tasks

VENDORS, TASKS, ROUNDS = 20, 10_000, 3
PARSE = "import json, sys; kept = [json.load(open(name)) for name in sys.argv[1:]]"


def write_bids(folder):
    tasks = [task | {"slice": f"s{n % 8}"} for n, task in enumerate(sum_tasks(TASKS))]
    suite, chance = locked_suite(folder / "suite", tasks=tasks), random.Random(1)
    for number in range(VENDORS):
        right = [n for n in range(TASKS) if chance.random() < 0.7 + number / 500]
        claim = claim_for(
            suite, {"prices.output": 5 + number}, right=right, model=f"model-{number}", vendor=f"Vendor {number}"
        )
        (folder / f"{number}.json").write_text(json.dumps(submission(claim, vendor=f"Vendor {number}")))


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_bids(folder)
        files = sorted(folder.glob("*.json"))
        compare = [PROCURE, "compare", *files, "--suite", "suite", "--policy", "strict", "--as-of", AS_OF, "--json"]
        parse = [sys.executable, "-c", PARSE, *files]
        floor, own = medians((measure(parse, folder), measure(compare, folder)) for _ in range(ROUNDS))
        pairs = len(json.loads((folder / "stdout").read_bytes())["pairs"])
    print(f"parsing the files {floor}\nprocure compare   {own}  {own.wall / floor.wall:.0f} times as long")
    conclude(
        {
            "every pair compared": pairs == VENDORS * (VENDORS - 1) // 2,
            "under 15 s": own.wall < 15,
            "under 1 GB": own.megabytes < 1000,
        }
    )


if __name__ == "__main__":
    main()
