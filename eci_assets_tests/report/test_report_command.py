import json
import shutil

from eci_assets.cli.main import main
from eci_assets.pipeline.report import RECURRING_CAUSES, REPORT
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings
from eci_assets_tests.report.lakes import Rows


def test_an_empty_lake_is_named_and_left_alone(tmp_path, capsys):
    assert main(["report", "--lake", str(tmp_path / "none")]) == 1
    assert "is empty" in capsys.readouterr().err
    assert not (tmp_path / "none").exists()


def test_the_name_after_to_tells_the_format(incident_lake, tmp_path, capsys):
    def report(name):
        return main(["report", "--lake", str(incident_lake.root), "--to", str(tmp_path / name)])

    assert (report("new/a.html"), report("a.JSON"), report("a.pdf")) == (0, 0, 1)
    assert (tmp_path / "new/a.html").read_bytes() == (incident_lake.root / "report/index.html").read_bytes()
    assert len(json.loads((tmp_path / "a.JSON").read_bytes())["documents"]) == 6
    assert report("folder") == 0
    assert (tmp_path / "folder/index.html").is_file()
    assert "--export" in capsys.readouterr().err


def test_the_page_follows_a_moved_lake_that_gains_rows(tmp_path):
    rows = Rows().document("a", ["The fuse blew.", "The hall went dark."])
    rows.publish(tmp_path / "old")
    assert main(["report", "--lake", str(tmp_path / "old")]) == 0
    lake = shutil.move(tmp_path / "old", tmp_path / "new")
    rows.explained([0.875]).publish(lake)
    assert "0.875" not in (lake / "report/index.html").read_text()
    assert main(["report", "--lake", str(lake)]) == 0
    assert "0.875" in (lake / "report/index.html").read_text()


def test_the_stage_writes_the_page_when_it_is_wrong_or_gone_and_never_else(tmp_path):
    page = tmp_path / "lake/report/index.html"

    def run(name):
        stories = tmp_path / "stories.jsonl"
        stories.write_text(json.dumps({"id": name, "story": ["The fuse blew.", "The hall went dark."]}))
        with Run(load_settings({"preset": "small", "lake": tmp_path / "lake", "input": {"stories": stories}})) as done:
            done.materialize(REPORT)
            assert done.table(REPORT)["written_at"][0].as_py() in page.read_text()
        assert f'"story_id":"{name}"' in page.read_text()
        return done.tallies[RECURRING_CAUSES.name].computed, done.tallies[REPORT.name].computed

    assert run("first") == (1, 1)
    written = page.stat().st_mtime_ns
    assert run("first") == (0, 0)
    assert main(["report", "--lake", str(tmp_path / "lake")]) == 0
    assert page.stat().st_mtime_ns == written
    assert run("second") == (1, 1)
    assert run("first") == (0, 1)
    page.unlink()
    assert run("first") == (0, 1)
    assert run("first") == (0, 0)
