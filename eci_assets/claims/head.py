"""The layers on top of the encoder, and their loss.

A relation is anchored at the first word of its later argument, which seldom starts two. Each word is scored as an
anchor, and points to the other bounds of its relation. So a sentence holds any number of relations, in no order.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from eci_assets.claims.relation import Example, Relation, Span, overlap
from eci_assets.claims.windows import Window

WIDTH = 256
POINTER_WIDTH = 64
MAX_DISTANCE = 12
# Adam moves every weight at one rate, and the few distance weights have far to go.
DISTANCE_GAIN = 10
IMPOSSIBLE = -1e4


class Pointer(IntEnum):
    EARLIER_START = 0
    EARLIER_END = 1
    LATER_END = 2
    SIGNAL_START = 3
    SIGNAL_END = 4


class Logits(NamedTuple):
    sentence: Tensor  # [window]
    anchor: Tensor  # [window, slot]
    cause_is_later: Tensor  # [window, anchor]
    pointers: Tensor  # [window, anchor, Pointer, slot]
    membership: Tensor  # [window, slot, cause / effect / signal]: only a training aid


class ClaimHead(nn.Module):
    def __init__(self, hidden_size: int) -> None:
        super().__init__()
        self.reduce = nn.Sequential(
            nn.LayerNorm(hidden_size), nn.Dropout(0.1), nn.Linear(hidden_size, WIDTH), nn.GELU()
        )
        self.neighbours = nn.Conv1d(WIDTH, WIDTH, kernel_size=3, padding=1)
        self.sentence = nn.Linear(2 * WIDTH, 1)
        self.word = nn.Linear(WIDTH, 5)
        self.queries = nn.Linear(WIDTH, len(Pointer) * POINTER_WIDTH)
        self.keys = nn.Linear(WIDTH, len(Pointer) * POINTER_WIDTH)
        self.bound = nn.Linear(WIDTH, len(Pointer))
        self.distance = nn.Parameter(torch.zeros(2 * MAX_DISTANCE + 1, len(Pointer)))
        nn.init.constant_(self.word.bias[:1], -3.5)

    def forward(self, hidden: Tensor, windows: Sequence[Window]) -> Logits:
        slots = pad_sequence([torch.tensor(window.slots) for window in windows], True, -1).to(hidden.device)
        present = slots >= 0
        mask = present[..., None]
        words = self.reduce(hidden.take_along_dim(slots.clamp(min=0)[..., None], dim=1).float()) * mask
        words = words + F.gelu(self.neighbours(words.mT).mT) * mask
        scores = self.word(words)
        # An anchor has an argument before it, so it is neither the start token nor the first word.
        positions = torch.arange(words.shape[1], device=words.device)
        anchor = scores[..., 0].masked_fill(~present | (positions < 2), IMPOSSIBLE)
        pooled = torch.cat([words.sum(1) / mask.sum(1), words.masked_fill(~mask, IMPOSSIBLE).amax(1)], dim=-1)
        sentence = self.sentence(pooled)[:, 0] + anchor.logsumexp(1).clamp(min=-10)
        return Logits(sentence, anchor, scores[..., 1], self._pointers(words, present, positions), scores[..., 2:])

    def _pointers(self, words: Tensor, present: Tensor, positions: Tensor) -> Tensor:
        queries, keys = (layer(words).unflatten(-1, (len(Pointer), -1)) for layer in (self.queries, self.keys))
        offset = positions - positions[:, None]
        scores = (
            torch.einsum("bapd,bspd->baps", queries, keys) / POINTER_WIDTH**0.5
            + self.bound(words).mT[:, None]
            + DISTANCE_GAIN * self.distance[offset.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE].mT
        )
        earlier, anywhere = (offset < 0) & (positions > 0), torch.ones_like(offset, dtype=torch.bool)
        allowed = torch.stack([earlier, earlier, offset >= 0, anywhere, anywhere], dim=1)
        return scores.masked_fill(~(allowed & present[:, None, None]), IMPOSSIBLE)


def slot_relations(example: Example, window: Window) -> list[Relation]:
    """The example's relations as (first slot, last slot), less any whose arguments share a word."""

    def slots(span: Span) -> Span:
        inside = [slot for slot, word in enumerate(window.words, start=1) if overlap(word, span)]
        return inside[0], inside[-1]

    relations = [Relation(slots(r.cause), slots(r.effect), tuple(map(slots, r.signals))) for r in example.relations]
    return [r for r in relations if min(r.cause, r.effect)[1] < max(r.cause, r.effect)[0]]


def claim_loss(logits: Logits, labels: Sequence[bool], relations: Sequence[Sequence[Relation]]) -> Tensor:
    """The mean over sentences. One that is causal with no marked spans trains the sentence score alone."""
    bce, tensor = F.binary_cross_entropy_with_logits, logits.sentence.new_tensor
    loss = 2 * bce(logits.sentence, tensor(labels), reduction="sum")
    anchors, membership = torch.zeros_like(logits.anchor), torch.zeros_like(logits.membership)
    for row, stated in enumerate(relations):
        for cause, effect, signals in stated:
            earlier, (anchor, later_end) = sorted([cause, effect])
            anchors[row, anchor] = 1
            for role, (first, last) in [(0, cause), (1, effect), *((2, signal) for signal in signals)]:
                membership[row, first : last + 1, role] = 1
            bounds = tensor([*earlier, later_end, *(signals[0] if signals else (0, 0))]).long()
            loss = loss + 0.5 * F.cross_entropy(logits.pointers[row, anchor], bounds, reduction="sum")
            loss = loss + bce(logits.cause_is_later[row, anchor], tensor(cause > effect))
    marked = tensor([bool(stated) or not label for label, stated in zip(labels, relations, strict=True)])
    counted = marked[:, None] * (logits.anchor > IMPOSSIBLE)
    loss = loss + bce(logits.anchor, anchors, counted, reduction="sum")
    loss = loss + 0.02 * bce(logits.membership, membership, counted[..., None], reduction="sum")
    return loss / len(labels)
