import json

from eci_assets.claims.extractor import Extractor
from eci_assets.claims.reading import sentence_probability
from eci_assets.claims.settings import ClaimsSettings
from eci_assets.cli.main import main
from eci_assets.lake.store import Lake
from eci_assets.models.hardware import Hardware
from eci_assets.pipeline.claims import CAUSAL_CLAIMS
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings

REPORT = "The café is on the first floor.  The kitchen   flooded because a pipe burst. It opens at nine."


def test_claims_are_verbatim_and_a_new_threshold_calls_no_model(tmp_path, capsys):
    file, lake = tmp_path / "reports.jsonl", tmp_path / "lake"
    file.write_text(json.dumps({"id": "r1", "text": REPORT}))
    assert main(["extract", str(file), "--lake", str(lake), "--preset", "small"]) == 0
    assert "cause   a pipe burst" in capsys.readouterr().out
    with Lake(lake).connect() as database:
        decisions = database.sql("SELECT is_causal FROM causal_sentences ORDER BY event_idx").fetchall()
        claims = database.sql(
            "SELECT story_id, event_idx, effect, text[effect_start + 1 : effect_end],"
            " text[cause_start + 1 : cause_end],"
            " text[signal_start + 1 : signal_end] FROM causal_claims JOIN stories USING (story_id)"
        ).fetchall()
    assert decisions == [(False,), (True,), (False,)]
    assert claims == [("r1", 1, "The kitchen   flooded", "The kitchen   flooded", "a pipe burst", "because")]

    eager = {"lake": lake, "preset": "small", "input": {"stories": file}, "claims": {"threshold": 1e-9}}
    with Run(load_settings(eager)) as run:
        run.materialize(CAUSAL_CLAIMS)
        assert {row["event_idx"] for row in run.rows(CAUSAL_CLAIMS, run.stories)[0]} == {0, 1, 2}
        assert run.models.usage["calls"] == 0


def test_a_missing_or_broken_adapter_names_the_fix(tmp_path, capsys):
    (tmp_path / "report.txt").write_text(REPORT)
    (tmp_path / "config.yaml").write_text(json.dumps({"claims": {"adapter": str(tmp_path)}}))
    command = [
        "extract",
        str(tmp_path / "report.txt"),
        "--lake",
        str(tmp_path / "lake"),
        "--config",
        str(tmp_path / "config.yaml"),
    ]
    assert main(command) == 1
    assert "eci train claims" in capsys.readouterr().err
    (tmp_path / "adapter.safetensors").write_text("not weights")
    assert main(command) == 1
    assert "not an adapter" in capsys.readouterr().err


def test_training_on_a_users_labels_changes_what_is_found(tmp_path, capsys):
    # A house rule that the shipped adapter cannot know.
    rows = [f"<ARG0>Valve {n}</ARG0> <SIG0>versus</SIG0> <ARG1>tank {n + 1}</ARG1>.," for n in range(10)]
    (tmp_path / "labels.csv").write_text("\n".join(["text,label", *rows, "The yard is paved.,0"]))
    flags = ["--labels", str(tmp_path / "labels.csv"), "--to", str(tmp_path / "mine"), "--epochs", "8"]
    assert main(["train", "claims", "--preset", "small", *flags]) == 0
    assert "yours, held out" in capsys.readouterr().out
    before, after = (
        sentence_probability(
            Extractor.load(ClaimsSettings(adapter=name).adapter_file, Hardware()).read(["Valve 40 versus tank 7."])[0]
        )
        for name in ("small", str(tmp_path / "mine"))
    )
    assert before < 0.5 < after
