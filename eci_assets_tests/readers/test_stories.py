import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.errors import EciError
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stories import STORIES
from eci_assets.readers.stories import read_stories, stories_from_records, story_from_text
from eci_assets.settings import load_settings

EVENTS = ["It rained!.", "the road was wet. very wet.", "The car slid."]
PROSE = "The cable was frayed. The crane dropped its load."


def only(record, **options):
    (story,) = stories_from_records([record], **options).stories
    return story


def test_a_list_keeps_its_split():
    story = only({"story": EVENTS, "cause_idx": [1], "site": "North"})
    assert (story.story_id, story.events, story.text) == ("0", tuple(EVENTS), " ".join(EVENTS))
    assert (story.outcome, story.labels, story.columns) == (2, (0, 1), {"site": "North"})


@pytest.mark.parametrize(
    ("fields", "options", "outcome", "labels"),
    [
        ({}, {}, 2, None),
        ({"cause_idx": []}, {}, 2, (0, 0)),
        ({"cause_idx": float("nan"), "res_idx": 1.0}, {}, 1, None),
        ({"cause_idx": np.array([0]), "res_idx": np.int64(1)}, {}, 1, (1,)),
        ({"cause_idx": "[0, 1]", "res_idx": "2"}, {}, 2, (1, 1)),
        ({"cause_scores": [0, 9]}, {}, 2, (0, 1)),
        ({"cause_idx": [0]}, {"outcome": "last"}, 2, (1, 0)),
        ({"cause_idx": [0]}, {"outcome": "The car slid."}, 2, (1, 0)),
        ({"cause_idx": [0]}, {"outcome": "1"}, 1, None),
        ({"cause_idx": [0]}, {"outcome": "all"}, "all", None),
        ({"cause_idx": [0], "res_idx": 1}, {"outcome": "last"}, "last", None),
        ({"why": "It crashed"}, {"outcome_column": "why", "outcome": "all"}, "It crashed", None),
        ({"why": None}, {"outcome_column": "why", "outcome": "all"}, "all", None),
    ],
)
def test_outcome_and_labels(fields, options, outcome, labels):
    story = only({"story": EVENTS, **fields}, **options)
    assert (story.outcome, story.labels) == (outcome, labels)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"story": [', "not valid JSON"),
        ("7", "must be an object"),
        ('{"story": []}', "is empty"),
        ('{"story": ["It rained.", 3]}', "list of sentences"),
        ('{"story": ["It rained.", " "]}', "event 1 is empty"),
        ('{"story": ["It rained \\ud83d."]}', "UTF-8"),
        (json.dumps({"story": EVENTS, "res_idx": 3}), "res_idx is 3"),
        (json.dumps({"story": EVENTS, "res_idx": -1}), "res_idx is -1"),
        (json.dumps({"story": EVENTS, "res_idx": True}), "whole number"),
        (json.dumps({"story": EVENTS, "cause_idx": [2]}), "cause_idx is 2"),
        (json.dumps({"story": EVENTS, "cause_scores": [1]}), "2 numbers"),
        (json.dumps({"story": EVENTS, "cause_scores": [1, 10]}), "from 0 to 9"),
        ('{"text": "Das Seil war kaputt. Der Kran ließ seine Last fallen."}', "not English (it looks like German)"),
        ('{"text": "吊车掉了。"}', "not English"),
    ],
)
def test_a_bad_row_is_named_and_the_others_finish(write, line, cause):
    good = json.dumps({"story": EVENTS})
    reading = read_stories(write("rows.json", f"{good}\n\n{line}\n{good}\n"))
    assert [story.story_id for story in reading.stories] == ["0", "2"]
    (failure,) = reading.failures
    assert (failure.story_id, failure.stage) == ("1", "read")
    assert failure.message.startswith("rows.json, line 3: ")
    assert cause in failure.message


@pytest.mark.parametrize(
    "text",
    [
        "Pump fail.",
        "ACFT ON FINAL RWY 27L. TWR CLRED US. ENG 2 FLAMEOUT",
        "José Núñez García fell.",
        "kubectl drain; etcd OOM; nginx 502",
        "The sign said 危险, but the crew went in.",
    ],
)
def test_odd_english_is_not_flagged(text):
    assert story_from_text(text).text == text


@given(st.lists(st.sampled_from(["a", "a~2", "a~3", "1", "", None]), min_size=1))
def test_ids_are_unique_and_the_original_is_kept(ids):
    stories = stories_from_records({"id": each, "text": PROSE} for each in ids).stories
    assert len({story.story_id for story in stories}) == len(ids)
    assert [story.columns["id"] for story in stories] == [each or "" for each in ids]


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20) | st.just(PROSE),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(["id", "res_idx", "cause_idx", "cause_scores", "story"]), JSON_VALUES))
def test_any_record_is_a_story_or_a_failure(fields):
    reading = stories_from_records([{"text": PROSE}, {"text": PROSE} | fields])
    assert len(reading.stories) + len(reading.failures) == 2
    assert all(story.labels is None or len(story.labels) == story.outcome for story in reading.stories)


def test_limit_and_one_sentence_per_row(write):
    stories = read_stories(write("lines.txt", f"{PROSE}\n\nIt fell\nIt rose\n"), one_sentence_per_row=True, limit=2)
    assert [story.events for story in stories.stories] == [(PROSE,), ("It fell",)]


def test_one_text():
    assert (story_from_text(PROSE).outcome, story_from_text(PROSE, "1").outcome) == ("auto", 1)
    with pytest.raises(EciError, match="outcome is 2, but the story has 2 events"):
        story_from_text(PROSE, "2")
    with pytest.raises(EciError, match="no text"):
        story_from_text(" \n ")


def test_a_folder_lists_bad_files_and_reads_the_rest(write, tmp_path):
    for name in ("b/one.txt", ".git/two.txt", "~$lock.docx", "photo.png", "old.doc", "broken.docx"):
        write(name, PROSE)
    write("rows.csv", f"text\n{PROSE}\n")
    reading = read_stories(tmp_path)
    assert [story.story_id for story in reading.stories] == ["b/one.txt", "rows.csv:0"]
    assert [failure.story_id for failure in reading.failures] == ["broken.docx", "old.doc"]
    with pytest.raises(EciError, match="cannot be read as DOCX"):
        read_stories(tmp_path / "broken.docx")
    with pytest.raises(EciError, match="not a file or a folder"):
        read_stories(tmp_path / "missing")


@pytest.mark.parametrize(
    ("name", "count", "first_id"),
    [
        ("copes/COPES.json", 340, "0"),
        ("field/OSHA abstracts.csv", 4846, "220982664"),
        ("field/ASRS export.csv", 150, "1771951"),
        ("field/postmortems", 3, "2018-03-26-no-space-left.md"),
    ],
)
def test_public_files(shared_data, name, count, first_id):
    reading = read_stories(shared_data / name)
    assert (len(reading.stories), reading.failures, reading.stories[0].story_id) == (count, [], first_id)


def test_a_lake_inside_the_folder_is_not_read(tmp_path):
    (tmp_path / "a.txt").write_text("It rained. The road was wet.")
    with Run(load_settings({"lake": tmp_path / "lake", "input": {"stories": tmp_path}})) as run:
        run.materialize(STORIES)
    reading = read_stories(tmp_path)
    assert ([story.story_id for story in reading.stories], reading.failures) == (["a.txt"], [])


def test_an_outcome_column_needs_a_table(tmp_path):
    (tmp_path / "a.txt").write_text("It rained. The road was wet.")
    with pytest.raises(EciError, match="no table"):
        read_stories(tmp_path, outcome_column="result")
