"""Sentence boundaries as exact offsets."""

import itertools

from sentencex import segment

Span = tuple[int, int]


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends, without the white space around it. A single line break ends nothing."""
    masked = _mask_inch_marks(text) if '"' in text else text
    spans: list[Span] = []
    position = 0
    for piece in segment("en", masked):
        sentence = piece.strip()
        if not sentence:
            continue
        start = masked.index(sentence, position)
        position = start + len(sentence)
        spans.append((start, position))
    return spans


def _mask_inch_marks(text: str) -> str:
    parts = text.split('"')
    masked = [parts[0]]
    quoting = False
    for before, after in itertools.pairwise(parts):
        is_inch_mark = not quoting and before[-1:].isdigit()
        quoting ^= not is_inch_mark
        masked += ("_" if is_inch_mark else '"', after)
    return "".join(masked)
