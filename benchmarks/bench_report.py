"""A signed report on four vendors and 1,319 tasks, whole process, beside `procure compare` on the same bids.

The bids are OpenAI's published GSM8K outputs, from ../shared.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.builders import AS_OF
from tests.support.certificates import officer, write_p12

FIXTURE = Path(__file__).resolve().parents[2] / "shared/tools/gsm8k-fixture"
ROUNDS = 3


def seconds(*command):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "procure", *command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        subprocess.run([sys.executable, FIXTURE, folder], check=True, env=os.environ | {"PATH": path})
        bids = [*sorted(folder.glob("?.json")), "--suite", folder / "gsm8k", "--as-of", AS_OF]
        signing = ["-o", folder / "report", "--overwrite", "--key", write_p12(folder / "key.p12", officer())]
        rounds = [(seconds("report", *bids, *signing), seconds("compare", *bids)) for _ in range(ROUNDS)]
    report, compare = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"report {report:.1f} s, which is {report / compare:.1f} times compare's {compare:.1f} s. The target is 10 s."
    )


if __name__ == "__main__":
    main()
