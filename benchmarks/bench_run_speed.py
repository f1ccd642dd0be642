"""`procure run` against lm_eval: GSM8K's 1,319 tasks at concurrency 64, from a loopback server with 50 ms latency.

Whole processes, taken in turn. The server replays published outputs; its token counts are invented.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.provider_server import ProviderServer
from tests.support.replies import PRICES, chat

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
ROUNDS, CONCURRENCY, LATENCY, RIGHT, TARGET = 5, 64, 0.05, 742, 4
LM_EVAL_TASK = {
    "task": "replayed",
    "dataset_path": "json",
    "dataset_kwargs": {"data_files": {"test": "gsm8k/tasks.jsonl"}},
    "test_split": "test",
    "output_type": "generate_until",
    "doc_to_text": "{{input}}",
    "doc_to_target": "{{target}}",
    "generation_kwargs": {"until": [], "max_gen_toks": 400, "temperature": 0},
    "filter_list": [
        {
            "name": "answer",
            "filter": [
                {"function": "regex", "regex_pattern": "(?m)^A: (.*)$", "group_select": -1},
                {"function": "take_first"},
            ],
        }
    ],
    "metric_list": [{"metric": "exact_match", "regexes_to_ignore": [","]}],
}


def measured(command, folder, environment):
    """Wall seconds, CPU seconds and peak megabytes of one process."""
    started = time.perf_counter()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed:\n{(folder / 'log').read_text()[-3000:]}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def procure_command(suite, server, folder):
    (folder / "prices.json").write_text(json.dumps(PRICES))
    options = f"--model openai-compatible/m --base-url {server.url}/v1 --concurrency {CONCURRENCY} --fresh"
    return [
        sys.executable,
        "-m",
        "procure",
        "run",
        suite,
        *options.split(),
        "--prices",
        "prices.json",
        "-o",
        "out.json",
    ]


def lm_eval_command(server, folder):
    (folder / "tasks").mkdir()
    (folder / "tasks/replayed.yaml").write_text(json.dumps(LM_EVAL_TASK))
    model = f"model=m,base_url={server.url}/v1/chat/completions,num_concurrent={CONCURRENCY},tokenized_requests=False"
    options = "--tasks replayed --include_path tasks --apply_chat_template --log_samples --output_path lm_eval"
    return [
        ROOT / ".venv-peers/bin/lm_eval",
        "--model",
        "local-chat-completions",
        "--model_args",
        model,
        *options.split(),
    ]


def main():
    lines = (SHARED / "data/gsm8k/example_model_solutions.jsonl").read_text().splitlines()
    outputs = {row["question"]: row["175b_verification"]["solution"] for row in map(json.loads, lines)}
    with (
        tempfile.TemporaryDirectory() as name,
        ProviderServer(lambda request: chat(outputs[request.prompt]), latency=LATENCY, record=False) as server,
    ):
        folder = Path(name)
        environment = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PROCURE_HOME": f"{name}/home",
            "HF_HOME": f"{name}/hf",
            "NO_PROXY": "127.0.0.1",
            "HF_HUB_OFFLINE": "1",
            "HF_DATASETS_OFFLINE": "1",
            "OPENAI_API_KEY": "none",
        }
        measured([sys.executable, SHARED / "tools/gsm8k-fixture", name], folder, environment)
        commands = {"procure": procure_command("gsm8k", server, folder), "lm_eval": lm_eval_command(server, folder)}
        # The first round fills caches, and is not counted.
        rounds = [{t: measured(c, folder, environment) for t, c in commands.items()} for _ in range(ROUNDS + 1)][1:]
        ours = json.loads((folder / "out.json").read_text())["claims"][0]["result"]["score"]
        theirs = json.loads(max(folder.glob("lm_eval/*/results*.json")).read_text())["results"]["replayed"]
    scores = {"procure": ours, "lm_eval": theirs["exact_match,answer"]}
    walls = {}
    for tool, score in scores.items():
        walls[tool], cpu, memory = map(statistics.median, zip(*(times[tool] for times in rounds), strict=True))
        print(f"{tool}: {walls[tool]:.2f} s wall, {cpu:.2f} s CPU, {memory:.0f} MB, {score * len(outputs):.0f} right")
    ratio = walls["lm_eval"] / walls["procure"]
    print(f"procure is {ratio:.1f} times as fast (medians of {ROUNDS}; the target is {TARGET})")
    sys.exit(ratio < TARGET or round(ours * len(outputs)) != RIGHT)


if __name__ == "__main__":
    main()
