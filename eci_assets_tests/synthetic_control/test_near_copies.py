import csv
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.synthetic_control.bm25 import SparseRetriever
from eci_assets.synthetic_control.bm25_segment import Segment
from eci_assets.synthetic_control.bm25_weights import weigh_terms
from eci_assets.synthetic_control.near_copies import near_copies

STORY = (
    "Nora left her bicycle out in the rain. By morning the chain had rusted. She rode it to school anyway. "
    "Halfway up the hill the chain snapped. Nora had to walk, and missed the first lesson."
)
OTHER = "Ben baked a cake for his sister. He forgot the sugar, so nobody wanted a second slice. "


@pytest.mark.parametrize(
    "document",
    [
        STORY,
        STORY.upper().replace(".", "!."),
        STORY.replace("Nora", "Mia").replace("snapped", "broke").replace("had rusted", "was all rusty"),
        OTHER * 20 + STORY + " " + OTHER * 20,
        STORY[: STORY.index("Halfway")],
    ],
)
def test_copies_are_caught(document):
    assert near_copies(STORY, [OTHER, document]) == [False, True]


@pytest.mark.parametrize(
    "document",
    [
        "Nora left her bicycle out in the rain. By morning it was gone. She walked to school and was late.",
        " ".join(sorted(STORY.split())),
        "By morning the chain had rusted.",
        "",
    ],
)
def test_similar_stories_are_not_copies(document):
    assert near_copies(STORY, [document]) == [False]


@given(st.text("abc ", min_size=1).filter(str.strip), st.text(), st.text())
def test_a_story_is_found_in_any_surroundings(story, before, after):
    assert near_copies(story, [f"{before} {story.title()}. {after}"]) == [True]


def copies_among_retrieved(stories, documents):
    segments = [Segment.of(documents)]
    rankings = SparseRetriever(segments, weigh_terms(segments)).search(stories, 10)
    for story, (numbers, _) in zip(stories, rankings, strict=True):
        retrieved = [documents[number] for number in numbers]
        yield [text for text, is_copy in zip(retrieved, near_copies(story, retrieved), strict=True) if is_copy]


def test_the_copes_rows_in_rocstories_are_caught(shared_data):
    def read(path, column):
        return [" ".join(json.loads(line)[column]) for line in (shared_data / path).read_bytes().splitlines()]

    def letters(text):
        return re.sub("[^a-z]", "", text.lower())

    copes, rocstories = read("copes/COPES.json", "story"), read("rocstories/rocstories.jsonl", "sentences")
    known = set(map(letters, rocstories))
    held = {row for row, story in enumerate(copes) if letters(story) in known}
    caught = {row for row, copies in enumerate(copies_among_retrieved(copes, rocstories)) if copies}
    assert len(held) == 84
    assert held <= caught
    # One more is there with a garbled first sentence.
    assert len(caught) == 85


def test_reports_that_share_boilerplate_are_not_copies(shared_data):
    with (shared_data / "field/OSHA abstracts.csv").open(encoding="utf-8", newline="") as file:
        texts = dict.fromkeys(row["Abstract Text"] for row in csv.DictReader(file))
    days = {text: day[0] for text in texts if (day := re.search(r"[A-Z][a-z]+ \d+, \d{4}", text))}
    # A report of one short sentence is almost all boilerplate.
    reports = [text for text in days if len(text) > 100][::3]
    found = list(copies_among_retrieved(reports, list(days)))
    assert all(report in copies for report, copies in zip(reports, found, strict=True))
    assert not [
        (report, copy)
        for report, copies in zip(reports, found, strict=True)
        for copy in copies
        if days[copy] != days[report]
    ]
