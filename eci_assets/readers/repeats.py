"""Drops sentences that only repeat earlier text, as exports that join overlapping fields produce."""

from collections.abc import Sequence

from eci_assets.readers.sentences import Span

# A copy lies near its original. Looking no further back keeps the time linear.
_LOOK_BACK = 20_000
# "He tried again." can happen twice, so a short repeat counts only beside another.
_LONG_ENOUGH = 30


def without_repeats(text: str, spans: Sequence[Span]) -> list[Span]:
    sentences = [" ".join(text[start:end].split()) for start, end in spans]
    earlier = ""
    repeated = []
    for sentence in sentences:
        repeated.append(sentence in earlier)
        earlier = f"{earlier[-_LOOK_BACK:]} {sentence}"
    return [
        span
        for index, (span, sentence) in enumerate(zip(spans, sentences, strict=True))
        if not repeated[index] or (len(sentence) < _LONG_ENOUGH and sum(repeated[max(index - 1, 0) : index + 2]) == 1)
    ]
