"""From the head's scores to relations."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from eci_assets.claims.head import Logits, Pointer
from eci_assets.claims.reading import Claim, distinct
from eci_assets.claims.relation import Relation, Span
from eci_assets.claims.windows import Window

MAX_SIGNAL_WORDS = 6
# Anchors that score less are never decoded, but for a window's best.
MIN_SCORE = 0.01


def decode(logits: Logits, windows: Sequence[Window]) -> list[list[Claim]]:
    """Each window's distinct relations in character offsets, the likeliest first."""
    scores, cause_is_later, pointers = (
        part.cpu().numpy() for part in (logits.anchor.sigmoid(), logits.cause_is_later > 0, logits.pointers)
    )
    decoded = []
    for row, window in enumerate(windows):
        anchors = (np.argsort(-scores[row, 2 : len(window.slots)], kind="stable") + 2).tolist()
        claims = [
            Claim(_relation(window, at, pointers[row, at], cause_is_later[row, at]), float(scores[row, at]))
            for at in anchors[:1] + [at for at in anchors[1:] if scores[row, at] >= MIN_SCORE]
        ]
        decoded.append(distinct(claims))
    return decoded


def _relation(window: Window, anchor: int, pointers: NDArray[np.float32], cause_is_later: bool) -> Relation:
    def characters(first: int, last: int) -> Span:
        return window.words[first - 1][0], window.words[last - 1][1]

    pointers = pointers[:, : len(window.slots)]
    earlier = characters(*_best_span(pointers[Pointer.EARLIER_START], pointers[Pointer.EARLIER_END], anchor))
    later = characters(anchor, int(pointers[Pointer.LATER_END].argmax()))
    starts, ends = pointers[Pointer.SIGNAL_START], pointers[Pointer.SIGNAL_END]
    first, last = _best_span(starts, ends, MAX_SIGNAL_WORDS)
    signals = (characters(first, last),) if starts[first] + ends[last] > starts[0] + ends[0] else ()
    return Relation(later, earlier, signals) if cause_is_later else Relation(earlier, later, signals)


def _best_span(starts: NDArray[np.float32], ends: NDArray[np.float32], max_words: int) -> Span:
    slots = np.arange(1, len(starts))
    length = slots - slots[:, None] + 1
    joint = np.where((length >= 1) & (length <= max_words), starts[1:, None] + ends[1:], -np.inf)
    first, last = divmod(int(joint.argmax()), len(slots))
    return first + 1, last + 1
