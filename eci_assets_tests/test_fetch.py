import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from eci_assets.cli.main import main
from eci_assets.fetch import DATA_SETS

STORIES = "Zoë ran.\nShe fell.\n<|endoftext|>\nTom ate.\n<|endoftext|>\n".encode()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.server.fault
        self.server.paths.append(self.path)
        body = b"" if fault == "empty" else STORIES
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Type", "text/html" if fault == "page" else "text/plain")
        self.send_header("Content-Length", str(len(body) + (fault == "cut")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.fault, server.paths = None, []
        server.flag = f"--mirror=http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("name", ["copes", "cnc"])
def test_files_land_in_the_lake_once(mirror, tmp_path, capsys, name):
    for _ in range(2):
        assert main(["fetch", name, mirror.flag, f"--lake={tmp_path}"]) == 0
    folder = tmp_path / "downloads" / name
    assert files_in(folder) == sorted(DATA_SETS[name].files)
    assert mirror.paths == [f"/{file}" for file in DATA_SETS[name].files]
    first = folder / DATA_SETS[name].files[0]
    assert first.read_bytes() == STORIES
    assert str(first) in capsys.readouterr().out


def test_tinystories_becomes_json_lines(mirror, tmp_path):
    assert main(["fetch", "tinystories", mirror.flag, f"--to={tmp_path}"]) == 0
    assert files_in(tmp_path) == ["tinystories/tinystories.jsonl"]
    lines = (tmp_path / "tinystories/tinystories.jsonl").read_bytes().splitlines()
    assert [json.loads(line) for line in lines] == [{"text": "Zoë ran.\nShe fell."}, {"text": "Tom ate."}]


@pytest.mark.parametrize("fault", ["missing", "cut", "page", "empty"])
def test_a_failed_download_leaves_nothing(mirror, tmp_path, capsys, fault):
    mirror.fault = fault
    assert main(["fetch", "copes", mirror.flag, f"--to={tmp_path}"]) == 1
    assert "Could not download" in capsys.readouterr().err
    assert files_in(tmp_path) == []


@pytest.mark.parametrize("name", ["copes", "cnc"])
def test_the_layout_is_that_of_the_public_data(shared_data, name):
    assert files_in(shared_data / name) == sorted(DATA_SETS[name].files)
