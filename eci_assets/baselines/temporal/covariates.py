"""Covariates: what a language model says came before an event."""

from collections.abc import Sequence
from typing import Any

import ctranslate2
from tokenizers import Tokenizer

from eci_assets.models.batching import length_batches
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import model_file
from eci_assets.models.local.conversion import runtime_options

_PROMPT_TOKENS = 64
_OPENING_TOKENS = 2
_ENDING_TOKENS = 12


class CovariateWriter:
    def __init__(self, model: str, hardware: Hardware) -> None:
        self._hardware = hardware
        self._tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self._generator = ctranslate2.Generator(**runtime_options(model, hardware))
        self._stops = [self._tokenizer.encode(mark, add_special_tokens=False).ids[-1] for mark in ".!?\n"]
        self._stops += list(self._tokenizer.get_added_tokens_decoder())

    def write(self, events: Sequence[str], count: int) -> list[list[str]]:
        """The `count` likeliest openings, each finished greedily. Unlike samples, they are the same in every run."""
        prompts = [self._tokenizer.encode(f"{event} Before that,").tokens[-_PROMPT_TOKENS:] for event in events]
        openings = self._continue(
            prompts, beam_size=count, num_hypotheses=count, min_length=_OPENING_TOKENS, max_length=_OPENING_TOKENS
        )
        opened = [
            prompt + tokens for prompt, found in zip(prompts, openings, strict=True) for tokens in found.sequences
        ]
        endings = iter(
            self._continue(opened, max_length=_ENDING_TOKENS, no_repeat_ngram_size=3, repetition_penalty=1.2)
        )
        return [
            [self._sentence(ids + next(endings).sequences_ids[0]) for ids in found.sequences_ids] for found in openings
        ]

    def _continue(self, prompts: list[list[str]], **decoding: float) -> list[Any]:
        results: dict[int, Any] = {}
        for batch in length_batches([len(prompt) for prompt in prompts], self._hardware.batch_tokens, step=1):
            found = self._generator.generate_batch(
                [prompts[place] for place in batch], end_token=self._stops, include_prompt_in_result=False, **decoding
            )
            results.update(zip(batch, found, strict=True))
        return [results[place] for place in range(len(prompts))]

    def _sentence(self, ids: list[int]) -> str:
        text = self._tokenizer.decode(ids).strip(" ,")
        return f"{text[:1].upper()}{text[1:]}."
