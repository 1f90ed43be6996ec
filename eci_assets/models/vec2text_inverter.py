"""Inversion by Vec2Text (Morris et al. 2023): guess a text, embed it, and correct it towards the target."""

import sys
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import numpy as np

from eci_assets.digest import digest
from eci_assets.errors import EciError, StoryError
from eci_assets.lake.cache import Cache
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import model_identity
from eci_assets.models.protocols import Embedder, Inversion, Target
from eci_assets.models.vec2text_checkpoints import fetch, load_corrector, read_checkpoint
from eci_assets.settings import Inverter

if TYPE_CHECKING:
    import torch

# The package keeps every token's scores over the whole vocabulary: 16 MB a hypothesis.
_HYPOTHESES_PER_BATCH = 64
_ALTERNATIVE = "set inverter.method to search"


def targets_per_batch(settings: Inverter) -> int:
    return max(1, _HYPOTHESES_PER_BATCH // settings.beam**2)


class Vec2TextInverter:
    """Making one checks all that it will need, so that no run pays for calls and then stops here."""

    def __init__(self, settings: Inverter, embedder: Embedder, hardware: Hardware, cache: Cache) -> None:
        if sys.platform == "win32":
            raise EciError(f"Vec2Text does not run on Windows. Use WSL, or {_ALTERNATIVE}.")
        if find_spec("vec2text") is None:
            raise EciError(f"Vec2Text is not installed. Run `pip install '.[vec2text]'`, or {_ALTERNATIVE}.")
        self._checkpoints = read_checkpoint(settings.hypothesizer), read_checkpoint(settings.corrector)
        for checkpoint in self._checkpoints:
            if checkpoint.embedder != embedder.name:
                raise EciError(
                    f"{checkpoint.name} inverts the vectors of {checkpoint.embedder}, but the embedder is "
                    f"{embedder.name}. Make them the same, or {_ALTERNATIVE}."
                )
        for checkpoint in self._checkpoints:
            fetch(checkpoint)
        self._settings = settings
        self._embedder = embedder
        self._hardware = hardware
        self._cache = cache
        self._identity = digest(settings, model_identity(settings.hypothesizer), model_identity(settings.corrector))

    def invert(self, targets: Sequence[Target]) -> list[Inversion]:
        # Given such a vector, the package would return an empty text and no error.
        if not all(np.isfinite(target.vector).all() and target.vector.any() for target in targets):
            raise StoryError("The donors' outcomes cancel out, which leaves nothing to put into words.")
        vectors = [(target.vector / np.linalg.norm(target.vector)).astype(np.float32) for target in targets]
        size = targets_per_batch(self._settings)
        texts: list[str] = []
        for start in range(0, len(vectors), size):
            batch = [vector.tolist() for vector in vectors[start : start + size]]
            texts += self._cache.through_json(self._identity, batch, self._texts)
        embedded = self._embedder.embed(texts)
        return [
            Inversion(text, float(found @ vector)) for text, found, vector in zip(texts, embedded, vectors, strict=True)
        ]

    def _texts(self, vectors: list[list[float]]) -> list[str]:
        corrector = self._corrector
        import torch
        import vec2text

        if (size := corrector.model.embedder_dim) != len(vectors[0]):
            raise EciError(
                f"Vec2Text needs vectors of {size} numbers, but {self._embedder.name} gave {len(vectors[0])}. "
                "Check which model the server runs under that name."
            )
        steps, beam = (self._settings.steps, self._settings.beam) if self._settings.steps else (None, 0)
        with torch.no_grad():
            texts = vec2text.invert_embeddings(
                torch.tensor(vectors, device=corrector.args.device), corrector, steps, beam
            )
        if not all(text.strip() for text in texts):
            raise StoryError(f"Vec2Text found no words for a twin's outcome. Use other checkpoints, or {_ALTERNATIVE}.")
        return [text.strip() for text in texts]

    @cached_property
    def _corrector(self) -> Any:
        import torch

        corrector = load_corrector(*self._checkpoints, self._hardware.torch_device())

        def embed(input_ids: "torch.Tensor", attention_mask: "torch.Tensor") -> "torch.Tensor":
            texts = corrector.embedder_tokenizer.batch_decode(input_ids, skip_special_tokens=True)
            return torch.tensor(self._embedder.embed(texts))

        # In place of the package's own OpenAI client, which knows neither our server, cache nor budget.
        corrector.inversion_trainer.call_embedding_model = embed
        return corrector
