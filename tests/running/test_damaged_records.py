"""A damaged journal, history or price file gives a message, never a crash."""

import json
import shutil
from collections import Counter

import pytest

import procure
from procure.files.home import home
from procure.pricing.sheets import load_prices
from tests.fuzz.mutations import mutated
from tests.running.damage import cases, damage_database
from tests.support.builders import locked_suite, sum_tasks
from tests.support.replies import PRICES, chat, run

JUDGE = {"name": "judge", "judge": {"model": "openai/m", "version": "2026-10-27", "prompt": "Is it right?"}}
TIERED = PRICES | {"cached_input": 0.3, "source": "bid", "tiers": [{"above": 10, "input": 6, "output": 22.5}]}


@pytest.mark.parametrize("stored", ["history.sqlite", "runs/*.sqlite", "verdicts/*.sqlite"])
def test_a_damaged_database(server, tmp_path, monkeypatch, stored):
    suite, output = locked_suite(tmp_path / "s", {"scorer": JUDGE}, sum_tasks(2)), tmp_path / "out.json"
    options = {"output": output, "judge_base_url": server.url, "judge_prices": PRICES, "budget": 9}
    server.script(chat("VERDICT: PASS"))
    run(suite, server, **options)
    sound, outcomes = home(), Counter()
    for number, rng in enumerate(cases(stored, 12)):
        monkeypatch.setenv("PROCURE_HOME", str(shutil.copytree(sound, tmp_path / str(number))))
        damage_database(next(home().glob(stored)), rng)
        for use in (procure.history, lambda: procure.check(output, suite=suite), lambda: run(suite, server, **options)):
            try:
                outcomes["used"] += use() is not None
            except procure.ProcureError as error:
                outcomes["refused"] += bool(error.advice)
    assert outcomes["used"] * outcomes["refused"]


@pytest.mark.parametrize("name", ["prices.json", "prices.yaml"])
def test_a_damaged_price_file(suite, tmp_path, name):
    def answer(_):
        return procure.Answer("7", usage={"input_tokens": 10**9, "cached_input_tokens": 4, "output_tokens": 1})

    path, costs = tmp_path / name, []
    for rng in cases(name, 40):
        path.write_bytes(
            mutated(name, json.dumps(rng.choice((TIERED, {"currency": "USD", "hourly": 2}))).encode(), rng)
        )
        try:
            load_prices(path)
            costs.append(procure.run(suite, answer, prices=path, task_ids=["t000"], fresh=True).summary.cost)
        except procure.InputError:
            continue
    assert costs
    assert all(cost is None or (cost.is_finite() and cost >= 0) for cost in costs)
