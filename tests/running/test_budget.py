"""A budget is not exceeded, whatever is in flight."""

import asyncio
from decimal import Decimal

import pytest

import procure
from procure.workflows.run import estimate_run
from tests.support.builders import locked_suite
from tests.support.replies import PRICES, chat, run, solve

EUROS = {"currency": "EUR"}


def never(_):
    return asyncio.Event().wait()


@pytest.mark.parametrize("prompt_tokens", [20, 5000])
def test_the_budget_counts_calls_in_flight(server, suite, prompt_tokens):
    server.latency = 0.01
    server.answer = lambda request: chat("7", prompt_tokens=prompt_tokens, completion_tokens=400)
    each = Decimal(3 * prompt_tokens + 15 * 400) / 10**6
    summary = run(suite, server, budget="0.1", concurrency=32).summary
    assert (summary.status, summary.score, summary.cost) == ("budget_spent", None, len(server.requests) * each)
    assert Decimal("0.1") - 2 * each < summary.cost <= Decimal("0.1")
    assert run(suite, server, budget="0.1").summary.cost == summary.cost
    assert estimate_run(suite, "openai/m", base_url=server.url, prices=PRICES).calls == 40 - summary.done
    assert (run(suite, server, budget=1).complete, len(server.requests)) == (True, 40)


def test_answers_without_usage_count_at_their_most_against_the_budget(server, suite):
    server.answer = lambda request: solve(request) | {"usage": None}
    assert (run(suite, server, budget="0.02").summary.cost, len(server.requests)) == (None, 3)


def test_an_hourly_budget(server, suite):
    server.latency = 0.02
    summary = run(suite, server, prices={"currency": "USD", "hourly": 3600}, budget="0.2", concurrency=1).summary
    assert (summary.status, summary.done < 10) == ("budget_spent", True)


def test_a_budget_that_could_not_be_kept_is_refused(server, suite, tmp_path):
    with pytest.raises(procure.InputError, match="needs prices"):
        run(suite, server, budget=1, prices=None)
    with pytest.raises(procure.InputError, match="needs a cap"):
        run(locked_suite(tmp_path / "s", {"generation.max_tokens": "provider_default"}), server, budget=1)
    assert not server.requests


def test_a_short_first_answer_does_not_mask_a_hidden_prompt(server, suite):
    server.latency = 0.01
    short, long = (chat("7", prompt_tokens=2000, completion_tokens=tokens) for tokens in (1, 400))
    server.script(short, long)
    assert Decimal("0.08") < run(suite, server, budget="0.1", concurrency=32).summary.cost <= Decimal("0.1")


def test_calls_that_timed_out_count_against_the_budget_on_resuming_too(server, suite):
    server.answer = never
    for _ in range(2):
        summary = run(suite, server, budget="0.02", timeout=0.05).summary
        assert (summary.status, summary.unmetered_calls, summary.cost) == ("budget_spent", 3, None)
        assert "3 calls that timed out" in summary.reason


def test_an_hourly_budget_ends_the_calls_in_flight(server, suite):
    server.answer = never
    summary = run(suite, server, prices=EUROS | {"hourly": 3600}, budget="0.2").summary
    assert (summary.status, summary.done, "budget has run out" in summary.reason) == ("budget_spent", 0, True)


def test_a_function_s_calls_in_flight_leave_room_to_cost_more_than_the_first(suite):
    async def agent(question):
        await asyncio.sleep(0)
        return procure.Answer("7", cost=1 if question.task_id == "t000" else "1.5")

    assert 8 <= procure.run(suite, agent, prices=EUROS, budget=10, concurrency=32).summary.cost <= 10


def test_a_budget_of_nothing_calls_no_function(suite):
    assert procure.run(suite, lambda _: procure.Answer("7", cost=1), prices=EUROS, budget=0).summary.done == 0
