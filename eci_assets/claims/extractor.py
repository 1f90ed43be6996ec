"""Finds the causes and effects that sentences state."""

from collections.abc import Sequence
from pathlib import Path

import torch

from eci_assets.claims.decode import decode
from eci_assets.claims.model import PADDING_STEP, ClaimModel
from eci_assets.claims.reading import Reading
from eci_assets.claims.recipe import Recipe
from eci_assets.claims.windows import Window, split_windows
from eci_assets.errors import EciError
from eci_assets.models.batching import length_batches
from eci_assets.models.hardware import Hardware
from eci_assets.training.adapter import merge_adapter, read_recipe


def load_recipe(adapter: Path) -> Recipe:
    try:
        return Recipe.model_validate(read_recipe(adapter))
    except ValueError as error:
        raise EciError(f"{adapter} is not a claim extractor's adapter. Make one with `eci train claims`.") from error


class Extractor:
    def __init__(self, model: ClaimModel, temperature: float, batch_tokens: int) -> None:
        self.model, self.temperature, self.batch_tokens = model.eval(), temperature, batch_tokens

    @classmethod
    def load(cls, adapter: Path, hardware: Hardware) -> "Extractor":
        recipe = load_recipe(adapter)
        model = ClaimModel(recipe, hardware)
        merge_adapter(model, adapter)
        return cls(model, recipe.temperature, hardware.batch_tokens)

    def read(self, sentences: Sequence[str]) -> list[list[Reading]]:
        """For each sentence, a reading of each of its windows."""
        windows = split_windows(sentences, self.model.encoder.tokenizer)
        found: dict[int, Reading] = {}
        for batch in length_batches([len(window.token_ids) for window in windows], self.batch_tokens, PADDING_STEP):
            found.update(zip(batch, self._read_windows([windows[position] for position in batch]), strict=True))
        readings: list[list[Reading]] = [[] for _ in sentences]
        for position, window in enumerate(windows):
            readings[window.sentence].append(found[position])
        return readings

    @torch.inference_mode()
    def _read_windows(self, windows: Sequence[Window]) -> list[Reading]:
        logits = self.model(windows)
        probabilities = (logits.sentence.double() / self.temperature).sigmoid().tolist()
        return list(map(Reading, probabilities, decode(logits, windows)))
