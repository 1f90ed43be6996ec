"""Sentence boundaries as exact offsets: sentencex, with corrections for what incident reports hold."""

import re
from itertools import pairwise

from sentencex import segment

from eci_assets.readers import limits

Span = tuple[int, int]

# sentencex takes these words for abbreviations, and misses "!." before lower case.
_WORDS_THAT_END = ("me", "ME", "ill", "art", "ok", "OK", "fed", "ID", "PA", "May", "miss")
_AFTER_A_WORD = "|".join(rf"(?<=\s{word}\.)" for word in _WORDS_THAT_END)
_FULL_STOP = re.compile(rf"\.(?:{_AFTER_A_WORD}|(?<=[!?]\.)|(?<=\sno\.)(?=\s+[a-z]))")
# It splits after these, though the sentence goes on: "a 12-in. pipe", "APPROX. 5", "At 4:30p.m. Employee #1".
_MEASURE = re.compile(r"(?i)(?:[\d-] ?(?:in|ft|lbs?|oz|gal|yds?|mph|ppm|psi|deg)|\b(?:sq|cu|dia))\.$")
_GOING_ON_IN_CAPITALS = ("FROM ", "TO ", "ONTO ", "ABOVE ", "BELOW ", "BY ", "OF ", "LONG", "WIDE", "HIGH", "DEEP")
_LEAD_IN = re.compile(r"(?i)(?:at|on|by|around|about)\b[^.]{0,60}[ap]\.m\.|\d{1,2}\.|.*\bapprox\.")
_CLOSED_BRACKET = re.compile(r"(?<=[.!?]\))\s+(?=[A-Z])")
# It never splits inside quotes or brackets, so one that is left open would swallow whole paragraphs.
_LONGEST_QUOTE = 400
_WITHOUT_QUOTES = str.maketrans(dict.fromkeys("\"'`“”‘’«»()[]", " "))
_WINDOW = limits.EVENT_CHARACTERS + 2_000


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends, without the white space around it. A single line break ends nothing."""
    spans: list[Span] = []
    previous = ""
    for start, end in _boundaries(_masked(text)):
        sentence = text[start:end]
        if spans and _continues(previous, sentence):
            start = spans.pop()[0]
        spans.append((start, end))
        previous = sentence
    return spans


def _boundaries(text: str) -> list[Span]:
    spans: list[Span] = []
    for start, end in _segments(text):
        sentence = text[start:end]
        if len(sentence) > _LONGEST_QUOTE or ")" in sentence:
            spans += [(start + first, start + last) for first, last in _parts(sentence)]
        else:
            spans.append((start, end))
    return spans


def _segments(text: str) -> list[Span]:
    """A window at a time, since sentencex takes quadratic time on some runs of quotes."""
    spans: list[Span] = []
    position = 0
    while position < len(text):
        stop = position + _WINDOW
        found = []
        end = position
        for piece in filter(None, map(str.strip, segment("en", text[position:stop]))):
            start = text.index(piece, end)
            end = start + len(piece)
            found.append((start, end))
        # The window may have cut its last sentence, so the next one starts there.
        position = found.pop()[0] if stop < len(text) and found and found[-1][0] > position else stop
        spans += found
    return spans


def _parts(sentence: str) -> list[Span]:
    cuts = [match.span() for match in _CLOSED_BRACKET.finditer(sentence)]
    if len(sentence) > _LONGEST_QUOTE:
        for _, end in _segments(sentence.translate(_WITHOUT_QUOTES)):
            if gap := re.match(r"\S{0,3}?(\s+)\S", sentence[end : end + 50]):
                cuts.append((end + gap.start(1), end + gap.end(1)))
    edges = [(0, 0), *sorted(set(cuts)), (len(sentence), 0)]
    return [(before[1], after[0]) for before, after in pairwise(edges) if before[1] < after[0]]


def _masked(text: str) -> str:
    """The same length as `text`, with what would mislead sentencex replaced."""
    text = text.replace("\r", " ")
    parts = _FULL_STOP.split(text)
    text = "".join(f"{part[:-1]}_." for part in parts[:-1]) + parts[-1]
    if '"' not in text:
        return text
    parts = text.split('"')
    masked = [parts[0]]
    quoting = False
    for before, after in pairwise(parts):
        is_inch_mark = not quoting and before[-1:].isdigit()
        quoting ^= not is_inch_mark
        masked += ("_" if is_inch_mark else '"', after)
    return "".join(masked)


def _continues(previous: str, sentence: str) -> bool:
    goes_on = not sentence[0].isupper() or sentence.startswith(_GOING_ON_IN_CAPITALS)
    if goes_on and (_MEASURE.search(previous[-8:]) or not any(map(str.isalnum, sentence))):
        return True
    return previous[-2:-1] in "mMxX0123456789" and _LEAD_IN.fullmatch(previous) is not None
