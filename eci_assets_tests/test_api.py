import pandas as pd
import pytest

import eci_assets
from eci_assets.example import CORPUS
from eci_assets.pipeline.resume import resumed_settings
from eci_assets_tests.lakes import example_rows, query


def test_explain_gives_the_numbers_of_the_command(lake_copy, finished_lake):
    row = example_rows()[0]
    explanation = eci_assets.explain(" ".join(row["story"]), outcome="last", preset="small", lake=lake_copy)
    stored = query(finished_lake, f"SELECT probability FROM verdicts WHERE story_id = '{row['id']}' ORDER BY cause_idx")
    assert [(one.probability,) for one in explanation.outcomes[0].candidates] == stored


def test_the_display_keeps_text_as_text(lake_copy):
    explanation = eci_assets.explain("The <b>tap</b> dripped. The floor got wet.", preset="small", lake=lake_copy)
    assert "&lt;b&gt;tap" in explanation._repr_html_()


def test_a_data_frame_goes_in_and_data_frames_come_out(lake_copy):
    rows = example_rows()[:2]
    frame = pd.DataFrame({"ticket": [7, 8, 9], "what": [*(" ".join(row["story"]) for row in rows), None]})
    results = eci_assets.run(frame, id_column="ticket", outcome="last", corpus=CORPUS, preset="small", lake=lake_copy)
    assert results.verdicts["cause"].tolist() == [event for row in rows for event in row["story"][:-1]]
    assert results.verdicts["story_id"].unique().tolist() == ["7", "8"]
    assert results.failures["story_id"].tolist() == ["9"]
    assert results.report.is_file()
    assert repr(results).startswith("2 stories")


def test_without_a_corpus_the_other_rows_are_the_donors(lake_copy):
    frame = pd.DataFrame({"story": [row["story"] for row in example_rows()[:2]]})
    eci_assets.run(frame, preset="small", lake=lake_copy)
    assert query(lake_copy, "SELECT count(*) FROM anonymized_corpus") == [(2,)]


def test_an_empty_text_is_an_error_of_ours(tmp_path):
    with pytest.raises(eci_assets.EciError):
        eci_assets.explain(" ", lake=tmp_path)


def test_the_index_names_the_stories_and_twin_columns_are_kept(lake_copy):
    text = " ".join(example_rows()[0]["story"])
    frame = pd.DataFrame([[text, "See above."]], columns=["Narrative", "Narrative"], index=[41])
    stories = eci_assets.run(frame, corpus=CORPUS, preset="small", lake=lake_copy).stories
    assert stories[["story_id", "text"]].values.tolist() == [["41", text]]
    assert "See above." in stories["columns"][0]
    with pytest.raises(eci_assets.EciError, match="came from Python"):
        resumed_settings({"lake": lake_copy})


@pytest.mark.parametrize(("call", "given"), [(eci_assets.run, "a.csv"), (eci_assets.explain, ["A.", "B."])])
def test_the_wrong_type_is_an_error_of_ours(tmp_path, call, given):
    with pytest.raises(eci_assets.EciError, match="takes"):
        call(given, lake=tmp_path)
