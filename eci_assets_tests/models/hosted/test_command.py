"""`eci run` against the loopback server, as a user meets it."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from eci_assets.cli.main import main
from eci_assets.lake.store import Lake
from eci_assets_tests.models.hosted.loopback import Reply, completion, error

SETTINGS = {
    "retrieval": {"candidates": 4},
    "filtering": {"max_donors": 2, "min_pretreatment_cosine": -1, "max_intervention_cosine": 1},
    "verdict": {"reader": "small"},
    "claims": {"adapter": "small"},
    "hosted": {"backoff_seconds": 0.001, "concurrency": 4},
}


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def arguments(preset="openai", **changes):
        Path("settings.yaml").write_text(json.dumps(SETTINGS | changes))
        return ["run", "--limit", "2", "--preset", preset, "--config", "settings.yaml"]

    return arguments


def query(sql):
    with Lake(Path("data_lake").absolute()).connect() as database:
        return database.sql(sql).fetchall()


def test_a_troubled_server_fails_one_story_and_the_next_run_finishes_it(server, command, capsys):
    passing = {
        0: error(400, "Unsupported value", param="temperature"),
        3: error(429, "Slow down", [("Retry-After", 0.05)]),
        6: Reply("Bad gateway", 502),
        9: completion('{"events": ["cut', "length"),
        12: completion("Certainly!"),
    }

    def fault(request):
        if "far too hot" in json.dumps(request.body):
            return error(400, f"content_filter for {request.authorization}")
        return passing.get(request.number)

    server.fault = fault
    assert main(command()) == 3
    assert query("SELECT story_id, stage FROM failures") == [("burnt-cake", "control_groups")]
    assert query("SELECT DISTINCT story_id FROM estimands") == [("sunburn",)]
    printed = "".join(capsys.readouterr())
    assert "refused a text" in printed
    assert "cache hits" in printed
    assert server.key not in printed + str(query("FROM failures"))
    assert not [file for file in Path().rglob("*") if file.is_file() and server.key.encode() in file.read_bytes()]

    server.fault = lambda request: None
    assert main(command()) == 0
    assert query("SELECT count(*) FROM verdicts") == [(8,)]
    assert len(server.paid_for()) == len(set(server.paid_for()))


def test_a_permanent_fault_is_one_message(server, command, capsys):
    server.fault = lambda request: error(401, f"Incorrect key: {request.authorization}")
    assert main(command()) == 1
    messages = [line for line in capsys.readouterr().err.splitlines() if line.startswith("eci:")]
    assert len(messages) == len(server.requests) == 1
    assert "Set OPENAI_API_KEY" in messages[0]


def test_a_kill_loses_only_the_requests_in_flight(server, command, capsys):
    reached, killed = threading.Event(), threading.Event()

    def hang(request):
        if request.number >= 20:
            reached.set()
            killed.wait(120)
            return error(500, "Too late")
        return None

    server.fault = hang
    program = "import sys; from eci_assets.cli.main import main; main(sys.argv[1:])"
    with subprocess.Popen([sys.executable, "-c", program, *command(hosted={"concurrency": 1})]) as process:
        assert reached.wait(120)
        process.kill()
    killed.set()
    server.fault = lambda request: None
    assert main(command(hosted={"max_requests": 30})) == 1
    assert "budget of 30 requests" in capsys.readouterr().err
    assert len(server.answered) == 20 + 30
    assert len(server.paid_for()) == len(set(server.paid_for()))


def test_a_dry_run_sends_nothing(server, command, capsys):
    assert main([*command(), "--dry-run"]) == 0
    assert "requests" in capsys.readouterr().out
    assert not server.requests


def test_local_models_send_nothing_though_a_key_and_an_address_are_set(server, command):
    assert main(command("small")) == 0
    assert not server.requests


def test_a_role_that_cannot_work_stops_the_run_before_any_call(server, command, capsys, checkpoints):
    for cause, changes in {
        "but the embedder is text-embedding-3-small": {"inverter": checkpoints | {"method": "vec2text"}},
        "has no config.json": {"inverter": {"method": "vec2text", "hypothesizer": "."}},
        "Set ABSENT_KEY": {"judge": {"api_key_env": "ABSENT_KEY"}},
    }.items():
        assert main(command(**changes)) == 1
        assert cause in capsys.readouterr().err
    assert not server.requests


def test_dagster_records_the_cause_of_a_stop_and_never_the_key(server, command, capfd):
    from eci_assets.assets.build import build_definitions

    server.fault = lambda request: error(403, f"No access for {request.authorization}")
    job = build_definitions(SETTINGS, {"preset": "openai", "input": {"limit": 1}}).resolve_job_def("find_causes")
    result = job.execute_in_process(partition_key="0", raise_on_error=False)
    recorded = repr([result.all_events, result.dagster_run, job.get_job_snapshot(), capfd.readouterr()])
    assert "No access for Bearer [key]" in recorded
    assert server.key not in recorded
    assert len(server.requests) == 1
