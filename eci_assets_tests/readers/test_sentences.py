from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eci_assets.readers.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["At 12:20 p.m. on May 3, Employee #1 fell.", "He was found at 3 p.m.", "Help came."],
        ["At 4:30p.m. Employee #1 left.", "It rained."],
        ["AT 12:20 P.M. THE PUMP FAILED.", "APPROX. 5 TONS LEAKED.", "MR. LEE LEFT."],
        ["HE FELL 20-25 FT. FROM THE ROOF.", "HE SAW ME.", "HELP CAME."],
        ["The cable was\nfrayed.", "It\r\nbroke."],
        ["We won!.", "tom went home.", "he said no.", "we left."],
        ["A 12-in. pipe hit a 4-ft. post.", "It bent."],
        ['A 5" pipe fell.', "It hit him.", 'A 6" pipe followed.'],
        ["He shouted at me.", "I felt ill.", "Nobody came."],
        ['"Stop!" said Émile 😀.', "(Nobody heard.)", "See example.org for more."],
    ],
)
def test_splits(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_stray_quote_swallows_nothing():
    text = 'He said "stop. ' + "The belt kept moving for a while. " * 20 + 'Then he said "go" again.'
    assert len(sentence_spans(text)) == 22


def test_a_long_text_splits_as_its_parts_do():
    sentences = [f"Pump number {number} failed at 3 p.m. on the day." for number in range(2000)]
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


PIECES = st.sampled_from([*".!?\"'() \n\r“”", "\n\n", " me.", "5-in.", "At 3 p.m.", "It fell", "x" * 400])


@given(st.lists(PIECES | st.text(max_size=3), max_size=40).map("".join))
def test_spans_are_ordered_trimmed_and_lose_nothing(text):
    spans = sentence_spans(text)
    assert all(before[1] <= after[0] for before, after in pairwise(spans))
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
