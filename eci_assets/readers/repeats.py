"""Drops sentences that only repeat earlier text, as exports that join overlapping fields produce."""

import re
from collections.abc import Sequence

from eci_assets.readers.sentences import Span

# A copy lies near its original. Looking no further back keeps the time linear.
_LOOK_BACK = 20_000
# "He tried again." can happen twice, so a short, whole sentence counts as a copy only beside another copy.
_SHORT = 30
# Copies can follow each other with no space between: "by the shock wave.the shock wave."
_GLUED = re.compile(r"(?<=[a-z]{2}\.)(?=[a-z])")


def without_repeats(text: str, spans: Sequence[Span]) -> list[Span]:
    sentences = [" ".join(text[start:end].split()) for start, end in spans]
    earlier = ""
    repeated = []
    for sentence in sentences:
        repeated.append(all(part in earlier for part in _GLUED.split(sentence)))
        earlier = f"{earlier[-_LOOK_BACK:]} {sentence}"
    kept = []
    seen = set()
    for index, (span, sentence) in enumerate(zip(spans, sentences, strict=True)):
        alone = sum(repeated[max(index - 1, 0) : index + 2]) == 1
        if not repeated[index] or (alone and len(sentence) < _SHORT and sentence in seen):
            kept.append(span)
            seen.add(sentence)
    return kept
