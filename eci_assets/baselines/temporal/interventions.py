"""Interventions: an event with its verb or an argument blanked, and filled otherwise by a masked language model."""

from collections.abc import Sequence
from itertools import zip_longest

import torch

from eci_assets.baselines.temporal.blanks import blanks
from eci_assets.baselines.temporal.encoders import load_encoder, padded
from eci_assets.models.batching import length_batches
from eci_assets.models.hardware import Hardware

_CONTEXT_TOKENS = 48
# Fills that are the word itself, or no word, are dropped.
_SPARE_FILLS = 20


class InterventionWriter:
    def __init__(self, model: str, hardware: Hardware) -> None:
        self._hardware = hardware
        self._tokenizer, self._network = load_encoder(model, hardware, "AutoModelForMaskedLM")

    def write(self, events: Sequence[str], count: int) -> list[list[str]]:
        """Up to `count` altered versions of each event, taken from its blanks in turn."""
        spans = [blanks(event) for event in events]
        gaps = [(event[:start], event[end:]) for event, own in zip(events, spans, strict=True) for start, end in own]
        fills = iter(self._fills(gaps, count + _SPARE_FILLS))
        written = []
        for event, own in zip(events, spans, strict=True):
            by_blank = [
                [event[:start] + word + event[end:] for word in next(fills) if word.lower() != event[start:end].lower()]
                for start, end in own
            ]
            written.append(
                list(dict.fromkeys(text for turn in zip_longest(*by_blank) for text in turn if text))[:count]
            )
        return written

    @torch.inference_mode()
    def _fills(self, gaps: Sequence[tuple[str, str]], count: int) -> list[list[str]]:
        tokenizer, rows = self._tokenizer, []
        for before, after in gaps:
            left, right = (tokenizer.encode(side, add_special_tokens=False) for side in (before.rstrip(), after))
            masked = [*left[-_CONTEXT_TOKENS:], tokenizer.mask_token_id, *right[:_CONTEXT_TOKENS]]
            rows.append([tokenizer.cls_token_id, *masked, tokenizer.sep_token_id])
        fills: dict[int, list[str]] = {}
        for batch in length_batches([len(row) for row in rows], self._hardware.batch_tokens):
            inputs = padded(tokenizer, [rows[place] for place in batch], self._network.device)
            logits = self._network(**inputs).logits[inputs["input_ids"] == tokenizer.mask_token_id]
            for place, best in zip(batch, logits.topk(count).indices.tolist(), strict=True):
                fills[place] = self._whole_words(best, lead=" " if gaps[place][0].endswith(" ") else "")
        return [fills[place] for place in range(len(gaps))]

    def _whole_words(self, tokens: list[int], lead: str) -> list[str]:
        """A piece of a word does not encode back to its token."""
        words = [self._tokenizer.decode([token]).strip() for token in tokens]
        encoded = self._tokenizer([lead + word for word in words], add_special_tokens=False)["input_ids"]
        return [
            word for word, token, ids in zip(words, tokens, encoded, strict=True) if word.isalpha() and ids == [token]
        ]
