"""Mean-pooled sentence embeddings from a BERT-like model, as sentence-transformers computes them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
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
from eci_assets.models.protocols import Vectors
from eci_assets.models.vectors import unit

_WINDOW_TOKENS = 256


class LocalEmbedder:
    def __init__(self, model: str, hardware: Hardware, cache: Cache) -> None:
        self.name = model
        self._hardware = hardware
        self._cache = cache
        self._identity = digest("embedder", model_identity(model), hardware.precision)

    def embed(self, texts: Sequence[str]) -> Vectors:
        # Half precision halves the cache, and changes a cosine by less than int8 inference does.
        stored = self._cache.through(
            self._identity, texts, lambda missing: [row.tobytes() for row in self.compute(missing).astype(np.float16)]
        )
        return np.frombuffer(b"".join(stored), np.float16).reshape(len(texts), -1 if texts else 0).astype(np.float32)

    def compute(self, texts: Sequence[str]) -> Vectors:
        """Embed without the cache. A long text is the mean over its windows."""
        encoded = self._tokenizer.encode_batch_fast(list(texts))
        windows = [(place, part.ids) for place, whole in enumerate(encoded) for part in (whole, *whole.overflowing)]
        encoder = self._encoder

        def summed_states(batch: list[int]) -> Vectors:
            states = encoder.forward_batch([windows[position][1] for position in batch]).last_hidden_state
            on_host = states if states.device == "cpu" else states.to_device(self._runtime.Device.cpu)
            return np.asarray(on_host).sum(axis=1)

        sums: list[Any] = [0] * len(texts)
        # Only texts of one length share a batch: no padding, and no vector depends on its neighbours.
        batches = length_batches([len(ids) for _, ids in windows], self._hardware.batch_tokens, step=1)
        with ThreadPoolExecutor(encoder.num_encoders) as pool:
            for batch, totals in zip(batches, pool.map(summed_states, batches), strict=True):
                for position, total in zip(batch, totals, strict=True):
                    sums[windows[position][0]] += total
        self._cache.count(tokens=sum(len(ids) for _, ids in windows))
        return unit(np.array(sums, np.float32))

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(model_file(self.name, "tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_WINDOW_TOKENS)
        return tokenizer

    @cached_property
    def _runtime(self) -> Any:
        import ctranslate2

        return ctranslate2

    @cached_property
    def _encoder(self) -> Any:
        options = runtime_options(self.name, self._hardware)
        if options["device"] == "cpu" and self._hardware.batch_tokens > 1:
            # These batches are too small to share out, so each core takes its own.
            options |= {"inter_threads": options["intra_threads"], "intra_threads": 1}
        return self._runtime.Encoder(**options)
