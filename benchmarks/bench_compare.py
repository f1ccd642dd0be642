"""`procure compare` on 20 invented vendors and 10,000 tasks, beside merely parsing the same files with `json`."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.builders import AS_OF, claim_for, locked_suite, submission, sum_tasks

VENDORS, TASKS = 20, 10_000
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


def measured(command):
    """Seconds, CPU seconds, peak megabytes and output of one process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[:3]} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_bids(folder)
        files = sorted(folder.glob("*.json"))
        options = ["--suite", folder / "suite", "--policy", "strict", "--as-of", AS_OF, "--json"]
        runs = [measured([sys.executable, "-m", "procure", "compare", *files, *options]) for _ in range(3)]
        seconds, cpu, megabytes, output = sorted(runs)[1]
        floor = measured([sys.executable, "-c", PARSE, *files])[0]
    print(f"{len(json.loads(output)['pairs'])} pairs in {seconds:.1f} s ({cpu:.1f} s of CPU) and {megabytes:.0f} MB")
    print(f"It is the median of {', '.join(f'{run[0]:.1f}' for run in runs)} s.")
    print(f"That is {seconds / floor:.0f} times the {floor:.2f} s of parsing the files. The target is 15 s and 1 GB.")


if __name__ == "__main__":
    main()
