import threading

import pytest

from eci_assets.errors import EciError
from eci_assets.settings import load_settings
from eci_assets_tests.models.hosted.loopback import Loopback

EVENTS = [f"Valve {number} leaked." for number in range(13)]


def test_nothing_is_paid_for_twice_within_a_run_or_across_runs(server, new_run):
    first = new_run()
    answers = first.writer.preface(EVENTS + EVENTS)
    assert first.usage == {"calls": len(EVENTS), "tokens": server.tokens, "cache_hits": 0}
    second = new_run(concurrency=2, max_requests=0)
    assert second.writer.preface(EVENTS[::-1]) == answers[: len(EVENTS)][::-1]
    assert second.usage == {"cache_hits": len(EVENTS)}
    assert len(server.requests) == len(EVENTS)


def test_another_model_server_or_temperature_is_asked_anew(server, new_run):
    with Loopback() as other:
        changes = [{}, {"writer": {"model": "other"}}, {"writer": {"base_url": other.address}}]
        runs = [*map(new_run, changes), new_run(temperature=1)]
        for models in runs:
            models.writer.preface(EVENTS[:1])
        assert (len(server.requests), len(other.requests)) == (3, 1)
    assert len({models.identity(models.settings.writer) for models in runs}) == 4


def test_requests_fill_the_limit_and_keep_within_it(server, new_run):
    together = threading.Barrier(4, timeout=30)
    server.fault = lambda request: (together.wait(), None)[1] if request.number else None
    new_run(concurrency=4).writer.preface(EVENTS)
    assert server.most_in_flight == 4


@pytest.mark.parametrize(("budget", "sent"), [({"max_requests": 5}, range(5, 6)), ({"max_tokens": 400}, range(4, 7))])
def test_a_budget_stops_each_run_and_the_next_continues(server, new_run, budget, sent):
    for _ in range(2):
        before = len(server.requests)
        with pytest.raises(EciError, match=f"budget.*hosted.{next(iter(budget))}"):
            new_run(**budget).writer.preface(EVENTS)
        assert len(server.requests) - before in sent
    new_run().writer.preface(EVENTS)
    assert len(server.requests) == len(EVENTS)


def test_the_roles_share_one_budget(server, new_run):
    models = new_run(max_requests=1)
    models.embedder.embed(EVENTS)
    with pytest.raises(EciError, match="budget"):
        models.writer.preface(EVENTS)
    assert len(server.requests) == 1


def test_each_server_gets_only_its_own_key(server, new_run, monkeypatch):
    monkeypatch.setenv("JUDGE_KEY", "judge-key\n")
    with Loopback() as keyless, Loopback() as keyed:
        judge = {"base_url": keyed.address + "/", "api_key_env": "JUDGE_KEY"}
        models = new_run({"embedder": {"base_url": keyless.address}, "judge": judge})
        models.embedder.embed(EVENTS)
        models.judge.agrees([(EVENTS, "Why?")])
        models.writer.preface(EVENTS[:1])
    sent = [one.requests[0].authorization for one in (keyless, keyed, server)]
    assert sent == ["Bearer none", "Bearer judge-key", f"Bearer {server.key}"]


def test_a_server_of_ones_own_needs_no_key(new_run, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert len(new_run().embedder.embed(EVENTS)) == len(EVENTS)


@pytest.mark.parametrize("role", ["embedder", "judge", "writer"])
def test_a_missing_key_is_found_before_any_request(server, new_run, monkeypatch, role):
    with pytest.raises(EciError, match="Set ABSENT_KEY"):
        getattr(new_run({role: {"api_key_env": "ABSENT_KEY"}}), role)
    # The loopback server stands in for OpenAI's own.
    monkeypatch.setattr("eci_assets.models.hosted.server.OPENAI_ADDRESS", server.address)
    monkeypatch.delenv("OPENAI_API_KEY")
    with pytest.raises(EciError, match="Set OPENAI_API_KEY"):
        getattr(new_run(), role)
    assert not server.requests


def test_a_key_that_no_header_can_hold_is_refused_unquoted(new_run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret\nsecret")
    with pytest.raises(EciError, match="OPENAI_API_KEY holds") as raised:
        new_run().judge.agrees([(EVENTS, "Why?")])
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("form", ["http://me:secret@{}", "http://{}?key=secret", "{}/secret"])
def test_a_bad_address_is_refused_unquoted(server, new_run, monkeypatch, form):
    address = form.format(server.address.removeprefix("http://"))
    with pytest.raises(EciError, match=r"judge\.base_url") as in_settings:
        new_run({"judge": {"base_url": address}})
    monkeypatch.setenv("OPENAI_BASE_URL", address)
    with pytest.raises(EciError, match="OPENAI_BASE_URL") as in_environment:
        new_run().embedder.embed(EVENTS)
    assert "secret" not in f"{in_settings.value} {in_environment.value}"


@pytest.mark.parametrize("name", ["api_key", "api_key_env"])
def test_a_key_cannot_be_a_setting(name):
    with pytest.raises(EciError, match=name) as raised:
        load_settings({"judge": {name: "sk-secret"}})
    assert "secret" not in str(raised.value)


def test_a_role_that_changes_provider_takes_that_providers_model():
    local, hosted = load_settings(), load_settings({"preset": "openai"})
    mixed = load_settings({"preset": "small", "judge": {"provider": "openai"}})
    assert (mixed.judge, mixed.embedder) == (hosted.judge, local.embedder)
    mixed = load_settings({"preset": "openai", "embedder": {"provider": "local"}})
    assert (mixed.judge, mixed.embedder) == (hosted.judge, local.embedder)
    assert load_settings({"judge": {"provider": "openai", "model": "mine"}}).judge.model == "mine"
