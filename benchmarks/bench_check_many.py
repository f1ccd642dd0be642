"""`procure check` on 230,000 invented Every Eval Ever results, against `every_eval_ever validate` on the same files.

Usage: python -m benchmarks.bench_check_many [FILES]
"""

import json
import random
import sys
import tempfile
import uuid
from pathlib import Path
from typing import Any

from benchmarks.measuring import PEERS, PROCURE, conclude, measure, medians

FILES = 23_000
RESULTS_PER_FILE = 10
COLLECTIONS = 4
"""Each collection is one reporter's. A model is in two of them, so that divergence is worked out for every claim."""
ROUNDS = 3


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


def main(files: int) -> None:
    ours = [PROCURE, "check", "data", "--as-of", "2026-12-25"]
    theirs = [PEERS / "every_eval_ever", "validate", "--format", "json", "data/*/*/*/*.json"]
    with tempfile.TemporaryDirectory() as name:
        folder, written = Path(name), 0
        for size in (files // 4, files):
            write_records(folder, range(written, size))
            written = size
            peer, own = medians(
                (measure(theirs, folder), measure(ours, folder, exit_code=1))
                for _ in range(ROUNDS if size == files else 1)
            )
            print(f"{size * RESULTS_PER_FILE:,} results in {size:,} files\n  every_eval_ever validate {peer}")
            print(f"  procure check            {own}  {own.wall / peer.wall:.2f} times the peer's time")
    conclude({"at most twice the peer's time": own.wall <= 2 * peer.wall, "under 1 GB": own.megabytes < 1000})


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else FILES)
