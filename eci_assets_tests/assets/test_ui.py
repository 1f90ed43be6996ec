import os
import signal
import socket
import subprocess
import time

import pytest
import requests

from eci_assets_tests.lakes import ECI, query


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.5)
    return result


@pytest.fixture
def address(cached_lake, tmp_path, browser):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*ECI, "ui", "--preset", "small", "--lake", cached_lake, "--port", str(port)]
    with (tmp_path / "ui.log").open("w") as log:
        server = subprocess.Popen(command, stdout=log, stderr=log, cwd=tmp_path, start_new_session=True)

    def listening():
        assert server.poll() is None, (tmp_path / "ui.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_for(listening)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            os.killpg(server.pid, signal.SIGKILL)


def ask(address, document):
    return requests.post(f"{address}/graphql", json={"query": document}, timeout=60).json()["data"]


def test_a_scattered_backfill_is_launched_from_the_browser(address, page, cached_lake):
    page.route("**/*", lambda route: route.continue_() if route.request.url.startswith(address) else route.abort())
    page.set_default_timeout(90_000)
    page.goto(f"{address}/locations/eci_assets.definitions/jobs/find_causes")
    page.get_by_role("button", name="Materialize all").click()
    page.get_by_text("Select a partition or create one").click()
    for key in "237":
        page.get_by_role("menuitem", name=f"{key} {key}", exact=True).click()
    page.get_by_text("Launch runs to materialize").click()
    page.get_by_role("button", name="Launch backfill").click()

    def finished():
        runs = ask(address, "{ runsOrError { ... on Runs { results { status } } } }")["runsOrError"]["results"]
        assert "FAILURE" not in [run["status"] for run in runs]
        positions = query(
            cached_lake, "SELECT DISTINCT position FROM verdicts JOIN stories USING (story_id) ORDER BY 1"
        )
        return len(positions) >= 3 and all(run["status"] == "SUCCESS" for run in runs) and positions

    assert wait_for(finished) == [(2,), (3,), (7,)]
    page.goto(f"{address}/assets/verdicts")
    page.get_by_text("from_twins").first.wait_for()
    assert 'telemetryEnabled": false' in page.content().replace('":false', '": false')
