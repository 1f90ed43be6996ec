import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.synthetic_control.anonymize import anonymize, anonymize_events


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Timmy waved at Sarah.", "A boy waved at a girl."),
        ("Today timmy lost sarah's key.", "Today a boy lost a girl's key."),
        ("“José, look at Zoë’s hat!”", "“A boy, look at a girl’s hat!”"),
        ("Alex shouted.", "A person shouted."),
        ("Alex lost her hat.", "A girl lost her hat."),
        ("There was a little boy named Tim. Tim ran.", "There was a little boy. A boy ran."),
        ("An old otter named Ollie swam. We fed Ollie.", "An old otter swam. We fed an otter."),
        ("Two friends named Tim and Sue met.", "Two friends met."),
        ("She had a cat called Tom.", "She had a cat."),
        ("They named Tom the winner.", "They named a boy the winner."),
        ("Mom called Tom.", "Mom called a boy."),
        ("The pilot was named Tom.", "The pilot was a boy."),
        ("Her name was Anna.", "Her name was that of a girl."),
        ("He met his friend Tom.", "He met his friend."),
        ("Her friend, Tom, came over.", "Her friend came over."),
        ("On seeing his friend, Tom smiled.", "On seeing his friend, a boy smiled."),
        ("I walked my dog Rex. Rex barked.", "I walked my dog. A dog barked."),
        ("Little Timmy cried.", "A little boy cried."),
        ("Mr. Okafor thanked Mrs Lund and Dr. Wu.", "A man thanked a woman and a doctor."),
        ("She rang her Aunt Sue.", "She rang her aunt."),
        ("I miss Tom.", "I miss a boy."),
        ("John Okafor fell. We helped Okafor.", "A boy fell. We helped a boy."),
        ("Zorvan wanted a nap. He slept. Then zorvan woke.", "A boy wanted a nap. He slept. Then a boy woke."),
        ("Bill ate. Then bill paid the bill.", "A boy ate. Then a boy paid the bill."),
        ("Will was sure he will win. Will you?", "A boy was sure he will win. Will you?"),
        ("He gave Rose a rose.", "He gave a girl a rose."),
    ],
)
def test_names_are_replaced(text, expected):
    assert anonymize(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "He will pay the bill, mark the page and pick a rose.",
        "Will you come? Mark the date. May I? Hope so.",
        "On May 3, in April or last June, he flew to San Diego, St. Louis and on to Virginia.",
        "She left on Christmas Eve. Rain fell. Skiing was fun. Prices rose.",
        "The derrick fell on an allen wrench at max speed.",
        "Steam scalded him as the steam line burst.",
        "",
    ],
)
def test_ordinary_words_stay(text):
    assert anonymize(text) == text


def test_a_name_from_one_event_is_known_in_all():
    assert anonymize_events(["We waited for mark.", "Mark was late"]) == ["We waited for a boy.", "A boy was late"]


PIECES = ["Tim", "sue", "Will", "Zorvan", "named", "Mr", "friend", "a", "was", "he", "and", "little", "'s", "İ", "\x1e"]
sentences = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", ", ", ". ", "\n", ""]))).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)


@given(st.lists(sentences | st.text(), max_size=6))
def test_events_keep_their_number_and_lose_listed_names(events):
    anonymized = anonymize_events(events)
    assert len(anonymized) == len(events)
    assert all(after for before, after in zip(events, anonymized, strict=True) if before)
    assert not re.search(r"\bTim\b", " ".join(anonymized))


def test_copes_loses_the_names_that_open_its_stories(shared_data):
    stories = [json.loads(line)["story"] for line in (shared_data / "copes/COPES.json").read_bytes().splitlines()]
    # A first word that comes back in lower case is nearly always a name.
    named = [(story, story[0].split()[0].lower()) for story in stories]
    named = [(story, name) for story, name in named if len(name) > 3 and f" {name} " in " ".join(story[1:])]
    left = [name for story, name in named if name in " ".join(anonymize_events(story)).lower().split()]
    assert len(named) > 40
    assert len(left) < 0.1 * len(named), left
