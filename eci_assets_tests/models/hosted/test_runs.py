"""Whole runs against the loopback server: what they send, and what a dry run says that they will."""

import re
import subprocess
import sys

import pytest

from eci_assets.errors import EciError
from eci_assets.pipeline.dry_run import describe_cost
from eci_assets.pipeline.estimands import ESTIMANDS
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings

# The loopback server's vectors only count words, so the cosine filter is left open.
OPEN_FILTER = {"min_pretreatment_cosine": -1, "max_intervention_cosine": 1}
SIMILARITY = {"estimation": {"effect": "similarity"}}


@pytest.fixture
def open_run(tmp_path):
    base = {
        "preset": "openai",
        "lake": tmp_path / "lake",
        "input": {"limit": 2},
        "retrieval": {"candidates": 12},
        "filtering": OPEN_FILTER,
        **SIMILARITY,
    }
    return lambda *layers: Run(load_settings(base, *layers))


def forecast(run):
    with run:
        text = describe_cost(run)
    rows = re.findall(r"^(\w+).* ([\d,]+) +([\d,]+)$", text, re.MULTILINE)
    return text, {role: [int(number.replace(",", "")) for number in numbers] for role, *numbers in rows}


def sent(run, server):
    """The requests of each role, and the tokens of all."""
    first, tokens = len(server.requests), server.tokens
    with run:
        run.materialize(ESTIMANDS)
    roles = [
        "embedder" if not request.is_chat else "judge" if "passage" in request.material else "writer"
        for request in server.requests[first:]
    ]
    return {role: roles.count(role) for role in ("writer", "judge", "embedder")}, server.tokens - tokens


def assert_close(run, server):
    before = len(server.requests)
    text, said = forecast(run())
    assert len(server.requests) == before
    requests, tokens = sent(run(), server)
    assert said["writer"][0] == requests["writer"]
    assert requests["judge"] <= int(re.search(r"up to ([\d,]+)", text)[1].replace(",", ""))
    assert said["judge"][0] == pytest.approx(requests["judge"], rel=0.3)
    assert said["embedder"][0] == pytest.approx(requests["embedder"], rel=0.5)
    assert said["total"][1] == pytest.approx(tokens, rel=0.5)
    return text


@pytest.mark.parametrize("lazy", [True, False])
def test_a_dry_run_foretells_what_is_sent(server, open_run, lazy):
    assert_close(lambda: open_run({"filtering": {"lazy": lazy}}), server)


def test_a_dry_run_foretells_the_paper_presets_calls(server, open_run, checkpoints):
    assert_close(lambda: open_run({"preset": "paper", "inverter": checkpoints | {"steps": 2}}), server)


def test_a_dry_run_counts_only_stale_stories_and_unanswered_writing(server, open_run):
    sent(open_run(), server)
    assert "up to date" in forecast(open_run())[0]
    assert "1 of 3" in assert_close(lambda: open_run({"input": {"limit": 3}}), server)


def test_a_dry_run_of_local_models_has_nothing_to_count(open_run):
    assert "sends nothing" in forecast(open_run({"preset": "small"}))[0]


def test_a_dry_run_needs_no_key_and_no_neural_model(tmp_path):
    (tmp_path / "report.txt").write_text("It rained all night. The river rose. The bridge was closed. We stayed home.")
    program = """
import sys
from eci_assets.example import CORPUS
from eci_assets.pipeline.dry_run import describe_cost
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings

given = {"stories": "report.txt", "corpus": CORPUS}
with Run(load_settings({"preset": "paper", "input": given, "writer": {"api_key_env": "ABSENT_KEY"}})) as run:
    print(describe_cost(run))
assert not {"torch", "ctranslate2", "openai", "vec2text"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "1 of 1" in done.stdout


def test_runs_under_a_budget_add_up_to_one_run_and_pay_for_nothing_twice(server, open_run):
    stops = 0
    while True:
        before = len(server.requests)
        try:
            sent(open_run({"hosted": {"max_requests": 100}}), server)
            break
        except EciError:
            stops += 1
            assert len(server.requests) - before == 100
    assert stops >= 2
    assert len(server.paid_for()) == len(set(server.paid_for()))


def test_each_stage_reports_what_the_server_counted(server, open_run):
    run = open_run()
    requests, tokens = sent(run, server)
    usage = {name: tally.usage for name, tally in run.tallies.items()}
    assert sum(one["calls"] for one in usage.values()) == sum(requests.values())
    assert sum(one["tokens"] for one in usage.values()) == tokens
    assert usage["ridge_weights"]["cache_hits"] > 0 == usage["ridge_weights"]["calls"]
