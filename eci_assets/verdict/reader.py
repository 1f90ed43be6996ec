"""The reader: a DeBERTa that sees a story and its outcome, and scores every earlier event in one pass."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from eci_assets.models.batching import length_batches
from eci_assets.models.deberta import Deberta
from eci_assets.models.hardware import Hardware
from eci_assets.training.adapter import merge_adapter, read_recipe

# Longer stories are read in windows, each beside the outcome, so cost grows with length and nothing is cut.
WINDOW_TOKENS = 320
_PADDING_STEP = 8


class Window(NamedTuple):
    ids: list[int]
    events: list[tuple[int, int]]
    outcome: tuple[int, int]


class Reader(nn.Module):
    def __init__(self, backbone: str, depth: int, hardware: Hardware) -> None:
        super().__init__()
        self.encoder = Deberta(backbone, hardware, depth)
        self.head = nn.Linear(2 * self.encoder.width, 1, device=self.encoder.device)
        nn.init.zeros_(self.head.weight)
        self._batch_tokens = hardware.batch_tokens

    @classmethod
    def load(cls, adapter: Path, hardware: Hardware) -> "Reader":
        recipe = read_recipe(adapter)
        reader = cls(recipe["backbone"], recipe["depth"], hardware)
        merge_adapter(reader, adapter)
        return reader

    def windows(self, events: Sequence[str], outcome: str) -> list[Window]:
        tokenizer = self.encoder.tokenizer
        start, separator = tokenizer.encode("").ids
        # Old reports are typed in capitals, which the tokenizer would split into letters.
        texts = [text.capitalize() if text.isupper() else text for text in (*events, outcome)]
        *pieces, ending = (encoded.ids for encoded in tokenizer.encode_batch(texts, add_special_tokens=False))
        # Filled from the outcome backwards, so that the nearest events are read together.
        groups: list[list[list[int]]] = []
        for piece in reversed(pieces):
            if not groups or sum(map(len, groups[-1])) + len(piece) > WINDOW_TOKENS:
                groups.append([])
            groups[-1].insert(0, piece)
        windows = []
        for group in reversed(groups):
            ids, spans = [start], []
            for piece in group:
                spans.append((len(ids), len(ids) + len(piece)))
                ids += piece
            ending_span = (len(ids) + 1, len(ids) + 1 + len(ending))
            windows.append(Window([*ids, separator, *ending, separator], spans, ending_span))
        return windows

    def forward(self, windows: Sequence[Window], step: int = 1) -> list[Tensor]:
        """The log-odds that each event of each window caused its outcome."""
        states, _ = self.encoder([window.ids for window in windows], step)
        logits = []
        for window, tokens in zip(windows, states.float(), strict=True):
            pooled = torch.stack([tokens[a:b].sum(0) / max(1, b - a) for a, b in (*window.events, window.outcome)])
            events, outcome = pooled[:-1], pooled[-1]
            logits.append(self.head(torch.cat([events, events * outcome], dim=-1)).squeeze(-1))
        return logits

    @torch.inference_mode()
    def read(self, questions: Sequence[tuple[Sequence[str], str]]) -> list[list[float]]:
        """For each (events, outcome): the log-odds that each event caused the outcome."""
        per_question = [self.windows(events, outcome) for events, outcome in questions]
        windows = [window for group in per_question for window in group]
        logits: dict[int, list[float]] = {}
        for batch in length_batches([len(window.ids) for window in windows], self._batch_tokens, _PADDING_STEP):
            answers = self([windows[position] for position in batch], _PADDING_STEP)
            logits.update(zip(batch, (answer.tolist() for answer in answers), strict=True))
        in_order = (logits[position] for position in range(len(windows)))
        return [[logit for _ in group for logit in next(in_order)] for group in per_question]
