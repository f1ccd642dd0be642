"""`procure check` on one small file against `every_eval_ever validate` on one, whole process."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ROUNDS = 21
CLAIM = {
    "model": {"name": "invented-model", "version": "1"},
    "benchmark": {"name": "invented-quiz", "split": "test"},
    "generation": {"temperature": 0, "max_tokens": 400},
    "result": {"metric": "accuracy", "score": 0.75, "unit": "proportion", "n": 100},
}


def seconds(command: list[str | Path], expected_exit: int) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != expected_exit:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def main() -> None:
    procure = Path(sys.executable).with_name("procure")
    with tempfile.TemporaryDirectory() as folder:
        ours, exported = Path(folder, "claim.json"), Path(folder, "eee")
        ours.write_text(json.dumps({"vendor": "Invented Vendor", "claims": [CLAIM]}))
        seconds([procure, "export", ours, "--to", "eee", "-o", exported], 0)
        theirs = next(exported.rglob("*.json"))
        commands = {
            "procure check, own format": ([procure, "check", ours, "--policy", "minimal"], 0),
            "procure check, the peer's file": ([procure, "check", theirs, "--policy", "minimal"], 0),
            "every_eval_ever validate": ([ROOT / ".venv-peers/bin/every_eval_ever", "validate", theirs], 0),
        }
        rounds = [[seconds(*command) for command in commands.values()] for _ in range(ROUNDS)]  # interleaved
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip(commands, medians, strict=True):
        print(f"{name:32} {median:.3f} s  {median / medians[-1]:.2f} of the peer's time")


if __name__ == "__main__":
    main()
