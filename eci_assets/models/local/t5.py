"""An instruction-tuned T5, run by CTranslate2."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from eci_assets.digest import digest
from eci_assets.lake.cache import Cache
from eci_assets.models.batching import length_batches
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import model_file, model_identity
from eci_assets.models.local.conversion import runtime_options


class T5:
    def __init__(self, model: str, hardware: Hardware, cache: Cache) -> None:
        self.name = model
        self._hardware = hardware
        self._cache = cache
        self._identity = digest("t5", model_identity(model), hardware.precision)

    def yes_probabilities(self, prompts: Sequence[str]) -> list[float]:
        """The probability of "yes" against "no" as the first word of the answer."""
        return self._cache.through_json(self._identity + "yes", prompts, self.compute_yes_probabilities)

    def complete(self, prompts: Sequence[str], max_tokens: int) -> list[str]:
        """The greedy answer to each prompt."""

        def generate(batch: list[list[str]]) -> list[str]:
            results = self.translator.translate_batch(
                batch, beam_size=1, max_decoding_length=max_tokens, max_input_length=0, no_repeat_ngram_size=3
            )
            return [self.tokenizer.decode(self._ids(result.hypotheses[0])) for result in results]

        return self._cache.through_json(
            f"{self._identity}complete{max_tokens}", prompts, lambda missing: self._in_batches(missing, generate)
        )

    def compute_yes_probabilities(self, prompts: Sequence[str]) -> list[float]:
        """Without the cache."""
        yes, no = (
            [self.tokenizer.encode(spelling).ids[0] for spelling in (word, word.title())] for word in ("yes", "no")
        )

        def answer(batch: list[list[str]]) -> list[float]:
            results = self.translator.translate_batch(
                batch, beam_size=1, max_decoding_length=1, max_input_length=0, return_logits_vocab=True
            )
            logits = np.stack([self._on_host(result.logits[0][0]) for result in results])
            margin = np.logaddexp.reduce(logits[:, yes], axis=1) - np.logaddexp.reduce(logits[:, no], axis=1)
            return [float(probability) for probability in 1 / (1 + np.exp(-margin))]

        return self._in_batches(prompts, answer)

    def _in_batches(self, prompts: Sequence[str], answer: Callable[[list[list[str]]], list[Any]]) -> list[Any]:
        tokens = [encoded.tokens for encoded in self.tokenizer.encode_batch(list(prompts))]
        answers: dict[int, Any] = {}
        for batch in length_batches([len(prompt) for prompt in tokens], self._hardware.batch_tokens):
            answers.update(zip(batch, answer([tokens[position] for position in batch]), strict=True))
        self._cache.count(tokens=sum(map(len, tokens)))
        return [answers[position] for position in range(len(prompts))]

    def _ids(self, tokens: list[str]) -> list[int]:
        return [number for number in map(self.tokenizer.token_to_id, tokens) if number is not None]

    @staticmethod
    def _on_host(storage: Any) -> Any:
        import ctranslate2

        return np.asarray(storage if storage.device == "cpu" else storage.to_device(ctranslate2.Device.cpu)).ravel()

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(model_file(self.name, "tokenizer.json")))

    @cached_property
    def translator(self) -> Any:
        import ctranslate2

        return ctranslate2.Translator(**runtime_options(self.name, self._hardware))
