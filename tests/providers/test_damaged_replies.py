"""Whatever a server sends, the run ends with a message or with a file that `check` reads as the buyer's own."""

import json
from collections import Counter

import pytest

import procure
from procure.files.home import home
from tests.fuzz.mutations import TEXTS, mutated
from tests.running.damage import cases
from tests.support.provider_server import Response
from tests.support.replies import KEY, PRICES, REPLIES, run, solve

TASKS = [f"t{number:03}" for number in range(20)]
DETAILS = {
    "total_tokens": 30,
    "prompt_tokens_details": {"cached_tokens": 5, "cache_write_tokens": 5},
    "input_tokens_details": {"cached_tokens": 5, "cache_write_tokens": 5},
    "output_tokens_details": {"reasoning_tokens": 5, "thinking_tokens": 5},
    "cache_creation": {"ephemeral_1h_input_tokens": 0},
    "cacheDetails": [{"ttl": "1h", "inputTokens": 0}],
    **dict.fromkeys(("cache_read_input_tokens", "cacheReadInputTokens", "thoughtsTokenCount"), 5),
}
DELAYED = {"retryDelay": "1s", "reason": "BUSY", "violations": [{"quotaId": "PerMinute"}]}
ERROR = {"message": f"No temperature for {KEY}", "code": 400, "type": "invalid", "param": "seed", "details": [DELAYED]}
HEADERS = ("retry-after", "retry-after-ms", "location", "x-request-id", "x-amzn-errortype", "content-encoding")
VALUES = (*TEXTS, "gzip", "Wed, 21 Oct 99999 07:28:00 GMT", "1 Jan 0001 00:00 +2359", "http://[", KEY)


def damaged(provider, rng):
    reply = REPLIES[provider]("7", **DETAILS) | {"service_tier": "default", "system_fingerprint": "f"}
    fails = rng.random() < 0.3
    body = json.dumps({"error": ERROR} if fails else reply).encode()
    for _ in range(rng.choice((1, 1, 3))):
        body = mutated(".json", body, rng)
    value = "".join(letter for letter in rng.choice(VALUES) if letter.isprintable())
    headers = {rng.choice(HEADERS): value} if rng.random() < 0.3 else {}
    return Response(rng.choice((200, 400, 413, 429, 500, 599)) if fails else 200, body, headers)


def test_a_key_that_the_server_repeats_is_kept_nowhere(server, suite):
    masked = {"error": {"message": "The key sk-abcd****************wxyz may not do that."}}
    server.script(Response(200, REPLIES["openai"](KEY), {"x-request-id": KEY}), Response(400, masked), then=solve)
    result = run(suite, server)
    assert KEY not in result.submission.model_dump_json()
    assert procure.check(result.submission, suite=suite).claims[0].evidence == "buyer_run"


@pytest.mark.parametrize("provider", REPLIES)
def test_damaged_replies_and_errors(server, suite, tmp_path, provider):
    output, statuses = tmp_path / "out.json", Counter()
    for rng in cases(provider, 2):
        server.script(REPLIES[provider]("7"), then=lambda _, rng=rng: damaged(provider, rng))
        options = {"prices": rng.choice((PRICES, None)), "retries": 0, "concurrency": 1, "task_ids": TASKS}
        try:
            result = run(suite, server, f"{provider}/m", output=output, fresh=True, **options)
        except procure.ProcureError:
            continue
        statuses.update(sample.status for sample in result.claim.samples)
        for results in (output, result.submission):
            assert [claim.evidence for claim in procure.check(results, suite=suite).claims] == ["buyer_run"]
    assert statuses.keys() >= {"ok", "error"}
    assert not [path for path in (output, *home().rglob("*.sqlite")) if KEY.encode() in path.read_bytes()]
