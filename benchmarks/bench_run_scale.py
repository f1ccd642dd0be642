"""Time and memory of `procure run` as a suite grows to 100,000 invented tasks, with answers of 400 characters."""

import json
import tempfile
from pathlib import Path

from benchmarks.bench_run_speed import procure_command
from benchmarks.measuring import PROCURE, conclude, measure
from tests.support.builders import sum_tasks, write_suite
from tests.support.provider_server import ProviderServer
from tests.support.replies import chat, sum_of

SIZES = (10_000, 100_000)
WORKING = "I line the two numbers up and add them. " * 10


def answer(request):
    return chat(f"{WORKING}\nAnswer: {sum_of(request.prompt)}", completion_tokens=110)


def main():
    per_task = []
    with tempfile.TemporaryDirectory() as name, ProviderServer(answer, record=False) as server:
        folder = Path(name)
        for size in SIZES:
            suite = write_suite(folder / f"sums-{size}", tasks=sum_tasks(size))
            measure([PROCURE, "suite", "lock", suite], folder)
            cost = measure(procure_command(suite, server, folder), folder)
            assert json.loads((folder / "out.json").read_bytes())["claims"][0]["result"]["score"] == 1
            per_task.append(cost.cpu / size)
            print(f"{size:7,} tasks {cost}  {per_task[-1] * 1000:.2f} ms of CPU each")
    conclude({"under 500 MB": cost.megabytes < 500, "linear, within 30%": per_task[-1] <= 1.3 * per_task[0]})


if __name__ == "__main__":
    main()
