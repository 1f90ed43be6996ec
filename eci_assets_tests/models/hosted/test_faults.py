import json
import signal
import threading
import time
import traceback
from email.utils import formatdate

import pytest

from eci_assets.errors import EciError, StoryError
from eci_assets.models.hosted.faults import retry_after
from eci_assets_tests.models.hosted.loopback import Reply, completion, error

DOCUMENTS = [f"Pump {number} failed. The tank ran dry." for number in range(12)]
SUMMARIES = [[f"Pump {number} failed.", "The tank ran dry."] for number in range(12)]

PASSING = {
    "rate limit": error(429, "Slow down", type="requests"),
    "server error": error(500, "Oops"),
    "gateway page": Reply("<html>Bad gateway</html>", 502),
    "overloaded": error(503, "Loading model"),
}
MALFORMED = {
    "truncated": completion('{"events": ["Pump', "length"),
    "valid but truncated": completion('{"events": ["Pump"]}', "length"),
    "invalid JSON": completion('{"events": ["Pump'),
    "prose": completion("The pump failed."),
    "wrong field": completion('{"result": ["Pump"]}'),
    "no events": completion('{"events": []}'),
    "six events": completion(json.dumps({"events": list("abcdef")})),
    "blank event": completion('{"events": [" "]}'),
    "lone surrogate": completion('{"events": ["\\ud800"]}'),
    "no content": completion(None),
    "no choices": Reply({"choices": []}),
    "cut body": Reply('{"choices": [{"mess'),
}
REFUSALS = {
    "refusal": completion(None, refusal="I will not."),
    "filtered": completion("", "content_filter"),
    "too long": error(400, "Too many tokens", code="context_length_exceeded"),
}
PERMANENT = {
    "rejected the key.*OPENAI_API_KEY": error(401, "Incorrect API key"),
    "has no model gpt-6-luna": error(404, "No such model", code="model_not_found"),
    "quota.*used up": error(429, "Check your billing", type="insufficient_quota", code="credit_balance_exhausted"),
    "Unsupported parameter: 'messages'": error(400, "Unsupported parameter: 'messages'", param="messages"),
    "Region not served": error(403, "Region not served"),
    "wait of 86400 s": error(429, "Daily limit", [("Retry-After", 86400)]),
}


def fail_on(server, word, reply):
    server.fault = lambda request: reply if word in json.dumps(request.body) else None


@pytest.mark.parametrize("name", PASSING | MALFORMED)
def test_a_fault_that_passes_is_retried(server, new_run, name):
    server.fault = lambda request: (PASSING | MALFORMED)[name] if request.number in (0, 5) else None
    models = new_run()
    assert models.writer.summarize(DOCUMENTS) == SUMMARIES
    assert models.usage["calls"] == len(server.requests) == len(DOCUMENTS) + 2


def test_a_timeout_is_retried(server, new_run):
    retried = threading.Event()
    server.fault = lambda request: retried.set() if request.number else retried.wait(30) and completion("late")
    assert new_run(timeout_seconds=0.3).writer.summarize(DOCUMENTS[:1]) == SUMMARIES[:1]


def test_retry_after_is_obeyed(server, new_run):
    server.fault = lambda request: error(429, "Wait", [("Retry-After", 0.3)]) if request.number == 1 else None
    new_run(concurrency=1).writer.summarize(DOCUMENTS[:3])
    assert server.requests[2].received - server.requests[1].received >= 0.3


def test_retry_after_has_three_forms():
    assert retry_after({"retry-after-ms": "250", "retry-after": "1"}) == 0.25
    assert retry_after({"retry-after": "7"}) == 7
    assert 30 < retry_after({"retry-after": formatdate(time.time() + 60, usegmt=True)}) <= 60
    assert retry_after({"retry-after": "soon"}) is None


def test_a_rate_limit_that_lets_others_through_does_not_use_up_the_retries(server, new_run):
    passed = threading.Semaphore(0)
    limits = iter(range(5))

    def fault(request):
        if "Pump 1 " not in json.dumps(request.body):
            return None if request.number == 0 else passed.acquire(timeout=0.5) and None
        if next(limits, None) is None:
            passed.release(len(DOCUMENTS))
            return None
        answered = len(server.requests)
        passed.release()
        # The other worker sends its next request only once it has had its reply.
        while len(server.requests) == answered:
            time.sleep(0.005)
        return PASSING["rate limit"]

    server.fault = fault
    assert new_run(concurrency=2, retries=2).writer.summarize(DOCUMENTS) == SUMMARIES


@pytest.mark.parametrize("name", MALFORMED | REFUSALS)
def test_a_bad_reply_fails_its_story_is_paid_for_once_a_run_and_is_never_cached(server, new_run, name):
    fail_on(server, "Pump 3 ", (MALFORMED | REFUSALS)[name])
    writer = new_run().writer
    for batch in (DOCUMENTS, DOCUMENTS[:6], DOCUMENTS[3:4]):
        with pytest.raises(StoryError, match="refused" if name in REFUSALS else "unusable"):
            writer.summarize(batch)
    assert writer.summarize(DOCUMENTS[4:]) == SUMMARIES[4:]
    assert len(server.requests) == len(DOCUMENTS) - 1 + (1 if name in REFUSALS else 3)

    server.fault = lambda request: None
    assert new_run().writer.summarize(DOCUMENTS) == SUMMARIES
    assert len(server.answered) == len(DOCUMENTS)


@pytest.mark.parametrize("content", ['{"answer": "maybe"}', '{"answer": null}', '{"answer": 0}', "{}", "no"])
def test_an_unclear_judgement_is_not_a_no(server, new_run, content):
    server.fault = lambda request: completion(content)
    with pytest.raises(StoryError):
        new_run().judge.finds([("It rained.", "The pump failed.")])


def test_a_truncated_reply_gets_more_room(server, new_run):
    server.fault = lambda request: MALFORMED["truncated"] if request.body["max_completion_tokens"] < 2000 else None
    assert new_run().writer.summarize(DOCUMENTS[:1]) == SUMMARIES[:1]


def test_a_server_with_no_usable_reply_stops_the_run(server, new_run):
    server.fault = lambda request: Reply("<html>Welcome</html>")
    with pytest.raises(EciError, match="not a chat completion"):
        new_run(concurrency=1).writer.summarize(DOCUMENTS)
    assert len(server.requests) < 3 * len(DOCUMENTS)


@pytest.mark.parametrize("cause", PERMANENT)
def test_a_permanent_fault_costs_one_request(server, new_run, cause):
    server.fault = lambda request: PERMANENT[cause]
    with pytest.raises(EciError, match=cause):
        new_run().writer.summarize(DOCUMENTS)
    assert len(server.requests) == 1


def test_a_stop_keeps_the_answers_in_flight_and_sends_no_more(server, new_run):
    server.latency = 0.3
    server.fault = lambda request: PERMANENT["quota.*used up"] if request.number == 4 else None
    with pytest.raises(EciError, match="quota"):
        new_run(concurrency=4).writer.summarize(DOCUMENTS)
    assert 5 <= len(server.requests) < len(DOCUMENTS)
    server.latency = 0
    assert new_run().writer.summarize(DOCUMENTS) == SUMMARIES
    assert len(server.answered) == len(DOCUMENTS)


def test_ctrl_c_keeps_the_answers_in_flight_and_sends_no_more(server, new_run):
    main = threading.get_ident()
    server.latency = 0.3
    server.fault = lambda request: signal.pthread_kill(main, signal.SIGINT) if request.number == 4 else None
    # A test run in the background inherits an ignored SIGINT.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            new_run(concurrency=4).writer.summarize(DOCUMENTS)
    finally:
        signal.signal(signal.SIGINT, before)
    assert 5 <= len(server.requests) < len(DOCUMENTS)
    server.latency = 0
    assert new_run().writer.summarize(DOCUMENTS) == SUMMARIES
    assert len(server.answered) == len(DOCUMENTS)


def test_retries_run_out(server, new_run):
    server.fault = lambda request: PASSING["server error"]
    with pytest.raises(EciError, match=r"failed 3 times in a row \(HTTP 500: Oops\)"):
        new_run(retries=2).writer.summarize(DOCUMENTS)
    assert len(server.requests) == 3


def test_a_server_that_has_gone_is_named(server, new_run):
    server.shutdown()
    server.server_close()
    with pytest.raises(EciError, match=f"{server.address} failed 4 times.*no connection"):
        new_run().embedder.embed(["rain"])


def test_missing_usage_is_estimated(server, new_run):
    server.fault = lambda request: Reply({"choices": server.answer(request).body["choices"]})
    models = new_run()
    assert models.writer.summarize(DOCUMENTS) == SUMMARIES
    assert server.tokens / 2 < models.usage["tokens"] < server.tokens * 2


@pytest.mark.parametrize("param", [True, False])
@pytest.mark.parametrize(
    "name", ["temperature", "reasoning_effort", "logprobs", "max_completion_tokens", "response_format"]
)
def test_an_unsupported_parameter_is_left_out_from_then_on(server, new_run, capsys, name, param):
    rejection = error(400, f"Unsupported parameter: '{name}'", param=name if param else None)
    server.fault = lambda request: rejection if name in request.body else None
    assert new_run().judge.agrees([([document], "Why?") for document in DOCUMENTS]) == [1.0] * len(DOCUMENTS)
    assert len(server.requests) == len(DOCUMENTS) + 1
    last = server.requests[-1].body
    assert ("max_tokens" in last) == (name == "max_completion_tokens")
    assert ("top_logprobs" in last) == (name != "logprobs")
    assert (last.get("max_completion_tokens", 0) > 1000) == (name == "reasoning_effort")
    assert capsys.readouterr().err.count(name) == 1


@pytest.mark.parametrize("status", [400, 401, 403, 404, 413, 429, 500])
def test_an_echoed_key_is_in_no_message_or_traceback(server, new_run, status):
    server.fault = lambda request: error(status, f"{'x' * 280} {request.authorization}")
    with pytest.raises((EciError, StoryError)) as raised:
        new_run(retries=0).writer.summarize(DOCUMENTS[:1])
    assert server.key[:10] not in "".join(traceback.format_exception(raised.value))


def test_an_echoed_key_is_in_no_answer(server, new_run):
    server.fault = lambda request: completion(json.dumps({"events": [request.authorization]}))
    assert new_run().writer.summarize(DOCUMENTS[:1]) == [["Bearer [key]"]]
