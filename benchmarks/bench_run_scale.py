"""Time and memory of `procure run` as a suite grows to 100,000 invented tasks, with answers of 400 characters."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.bench_run_speed import measured, procure_command
from tests.support.builders import sum_tasks, write_suite
from tests.support.provider_server import ProviderServer
from tests.support.replies import chat, sum_of

SIZES, MOST_MEGABYTES, MOST_SLOWDOWN = (10_000, 100_000), 500, 1.3
WORKING = "I line the two numbers up and add them. " * 10


def answer(request):
    return chat(f"{WORKING}\nAnswer: {sum_of(request.prompt)}", completion_tokens=110)


def main():
    per_task = []
    with tempfile.TemporaryDirectory() as name, ProviderServer(answer, record=False) as server:
        folder, environment = Path(name), {"PROCURE_HOME": f"{name}/home", "NO_PROXY": "127.0.0.1"}
        for size in SIZES:
            suite = write_suite(folder / f"sums-{size}", tasks=sum_tasks(size))
            measured([sys.executable, "-m", "procure", "suite", "lock", suite], folder, environment)
            wall, cpu, memory = measured(procure_command(suite, server, folder), folder, environment)
            assert json.loads((folder / "out.json").read_text())["claims"][0]["result"]["score"] == 1
            per_task.append(cpu / size)
            print(
                f"{size:,} tasks: {wall:.1f} s wall, {cpu:.1f} s CPU ({cpu / size * 1000:.2f} ms each), {memory:.0f} MB"
            )
    sys.exit(memory > MOST_MEGABYTES or per_task[-1] > MOST_SLOWDOWN * per_task[0])


if __name__ == "__main__":
    main()
