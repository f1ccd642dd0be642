"""Time and memory of `procure run` as a suite grows to 100,000 invented tasks, with answers of 400 characters."""

import json
import tempfile
from pathlib import Path

from benchmarks.bench_run_speed import procure_command
from benchmarks.measuring import PROCURE, conclude, measure, medians
from tests.support.builders import sum_tasks, write_suite
from tests.support.provider_server import ProviderServer
from tests.support.replies import chat, sum_of

SIZES = (10_000, 100_000)
ROUNDS = 3
WORKING = "I line the two numbers up and add them. " * 10


def answer(request):
    return chat(f"{WORKING}\nAnswer: {sum_of(request.prompt)}", completion_tokens=110)


def run(suite, server):
    with tempfile.TemporaryDirectory() as name:  # so that no run meets another's journal
        cost = measure(procure_command(suite, server, Path(name)), Path(name))
        assert json.loads(Path(name, "out.json").read_bytes())["claims"][0]["result"]["score"] == 1
    return cost


def main():
    with tempfile.TemporaryDirectory() as name, ProviderServer(answer, record=False) as server:
        suites = [write_suite(Path(name, f"sums-{size}"), tasks=sum_tasks(size)) for size in SIZES]
        for suite in suites:
            measure([PROCURE, "suite", "lock", suite], Path(name))
        costs = medians([run(suite, server) for suite in suites] for _ in range(ROUNDS))
    per_task = [cost.cpu / size for cost, size in zip(costs, SIZES, strict=True)]
    for size, cost, each in zip(SIZES, costs, per_task, strict=True):
        print(f"{size:7,} tasks {cost}  {each * 1000:.2f} ms of CPU each")
    conclude({"under 500 MB": costs[-1].megabytes < 500, "linear, within 30%": per_task[-1] <= 1.3 * per_task[0]})


if __name__ == "__main__":
    main()
