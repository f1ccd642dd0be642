"""`procure check` on 230,000 invented Every Eval Ever results, against `every_eval_ever validate` on the same files.

Usage: python -m benchmarks.bench_check_many [FILES]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[1]
FILES = 23_000
RESULTS_PER_FILE = 10
COLLECTIONS = 4
"""Each collection is one reporter's. A model is in two of them, so that divergence is worked out for every claim."""
ROUNDS = 3


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:5.1f} s wall {self.cpu:5.1f} s CPU {self.megabytes:5.0f} MB"


def record(number: int, chance: random.Random) -> dict[str, Any]:
    model = number // 2
    ability = random.Random(model).uniform(0.2, 0.8)
    return {
        "schema_version": "0.3.0",
        "evaluation_id": f"invented/{number}",
        "evaluation_timestamp": str(1_790_000_000 + number * 60),
        "retrieved_timestamp": "1795000000",
        "source_metadata": {
            "source_type": "documentation",
            "source_organization_name": f"Invented Lab {number % COLLECTIONS}",
            "evaluator_relationship": "third_party",
        },
        "eval_library": {"name": "invented-harness", "version": "1.0"},
        "model_info": {
            "name": f"model-{model}",
            "id": f"maker-{model % 100}/model-{model}",
            "additional_details": {"deployment_type": "unknown", "model_availability": "unknown"},
        },
        "evaluation_results": [result(quiz, ability, chance) for quiz in range(RESULTS_PER_FILE)],
    }


def result(quiz: int, ability: float, chance: random.Random) -> dict[str, Any]:
    n = 500 + 100 * quiz
    settings = {name: value for name, value in (("temperature", 0), ("max_tokens", 512)) if chance.random() < 0.5}
    return {
        "evaluation_name": f"quiz-{quiz}",
        "source_data": {"dataset_name": f"quiz-{quiz}", "source_type": "other"},
        "metric_config": {
            "metric_name": "accuracy",
            "metric_unit": "proportion",
            "lower_is_better": False,
            "score_type": "continuous",
            "min_score": 0,
            "max_score": 1,
        },
        "score_details": {"score": round(n * chance.gauss(ability, 0.03)) / n, "uncertainty": {"num_samples": n}},
        "generation_config": {"generation_args": settings},
    }


def write_records(folder: Path, numbers: range) -> None:
    for number in numbers:
        chance = random.Random(number)
        content = record(number, chance)
        name = uuid.UUID(int=chance.getrandbits(128), version=4)
        path = folder / f"data/collection-{number % COLLECTIONS}/{content['model_info']['id']}/{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content, indent=2))


def measure(command: list[str | Path], folder: Path, expected_exit: int) -> Cost:
    """The whole process, as the kernel counts it."""
    with (folder / "output.txt").open("w") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
    if (code := os.waitstatus_to_exitcode(status)) != expected_exit:
        sys.exit(f"{command} exited with {code}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak_bytes / 1e6)


def main(files: int) -> None:
    ours: list[str | Path] = [Path(sys.executable).with_name("procure"), "check", "data", "--as-of", "2026-12-25"]
    theirs: list[str | Path] = [ROOT / ".venv-peers/bin/every_eval_ever", "validate", "--format", "json"]
    with tempfile.TemporaryDirectory() as name:
        folder, written = Path(name), 0
        for size in (files // 4, files // 2, files):
            write_records(folder, range(written, size))
            written = size
            rounds = [
                (measure([*theirs, "data/*/*/*/*.json"], folder, 0), measure(ours, folder, 1))
                for _ in range(ROUNDS if size == files else 1)
            ]
            peer, own = (sorted(costs)[len(costs) // 2] for costs in zip(*rounds, strict=True))
            results = size * RESULTS_PER_FILE
            print(f"{results:,} results in {size:,} files\n  every_eval_ever validate {peer}")
            print(f"  procure check            {own}  {own.cpu / results * 1e6:.0f} µs a result")
            print(f"  ratio: {own.wall / peer.wall:.2f} wall, {own.cpu / peer.cpu:.2f} CPU")
        print("", *(folder / "output.txt").read_text().splitlines()[:22], sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else FILES)
