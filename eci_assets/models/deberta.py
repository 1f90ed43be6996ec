"""A DeBERTa-v3 encoder for short texts (He et al., 2021), which the tests hold equal to the one in transformers.

That one projects all 512 relative positions in every layer and repeats them for every text. This one
projects only the distances that occur, and needs no import of transformers.
"""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from eci_assets.errors import EciError
from eci_assets.models.batching import round_up
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import model_file

_CHECKPOINT_NAMES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, inner), nn.Linear(inner, width)
        self.attention_norm, self.output_norm = (nn.LayerNorm(width, config["layer_norm_eps"]) for _ in range(2))

    def forward(self, states: Tensor, padding: Tensor, distances: Tensor, lookup: Tensor) -> Tensor:
        batch, length, width = states.shape

        def by_head(projected: Tensor) -> Tensor:
            return projected.unflatten(-1, (self.heads, -1)).movedim(-2, 0).contiguous()

        def against_distances(content: Tensor, projection: nn.Module, index: Tensor) -> Tensor:
            scores = content.flatten(1, 2) @ by_head(projection(distances)).mT
            return scores.unflatten(1, (batch, length)).gather(-1, index.expand(self.heads, batch, -1, -1))

        query, key, value = (by_head(projection(states)) for projection in (self.query, self.key, self.value))
        scores = query @ key.mT + against_distances(query, self.key, lookup)
        scores = scores + against_distances(key, self.query, lookup.T).mT
        weights = torch.add(padding, scores, alpha=1 / math.sqrt(3 * width / self.heads)).softmax(-1)
        attended = (weights @ value).movedim(0, -2).flatten(-2)
        states = self.attention_norm(states + self.mix(attended))
        return self.output_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Deberta(nn.Module):
    """Frozen when loaded. `training.adapter` adds what is trained. `depth` leaves out the layers above it."""

    def __init__(self, model: str, hardware: Hardware, depth: int | None = None) -> None:
        super().__init__()
        config = json.loads(model_file(model, "config.json").read_text(encoding="utf-8"))
        if config.get("model_type") != "deberta-v2" or not config.get("share_att_key") or "conv_act" in config:
            raise EciError(f"{model} is not a DeBERTa-v3 model. Use one such as cross-encoder/nli-deberta-v3-small.")
        self.tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.width: int = config["hidden_size"]
        self.device, self.dtype = hardware.torch_device(), hardware.torch_dtype()
        self._buckets: int = config["position_buckets"]
        self._farthest: int = config["max_position_embeddings"]
        self._epsilon: float = config["layer_norm_eps"]
        with torch.device("meta"):
            self.layers = nn.ModuleList(Layer(config) for _ in range(config["num_hidden_layers"])[:depth])
        self._load(model_file(model, "model.safetensors"))
        self.requires_grad_(False)

    def _load(self, path: Path) -> None:
        def read(*names: str) -> list[Tensor]:
            """Each call maps the file anew, so its pages leave memory when these tensors do."""
            with safe_open(path, "pt") as file:
                prefix = "" if names[0] in set(file.keys()) else "deberta."
                return [file.get_tensor(prefix + name) for name in names]

        def norm(name: str) -> list[Tensor]:
            return [part.float() for part in read(f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias")]

        parts = ("weight", "bias")
        names = {f"{ours}.{part}": f"{theirs}.{part}" for ours, theirs in _CHECKPOINT_NAMES.items() for part in parts}
        for number, layer in enumerate(self.layers):
            stored = read(*(f"encoder.layer.{number}.{name}" for name in names.values()))
            weights = (weight.to(self.device, self.dtype) for weight in stored)
            layer.load_state_dict(dict(zip(names, weights, strict=True)), assign=True)
        # The word table stays memory-mapped: a run touches few of its 128,000 rows.
        self._words, distances = read("embeddings.word_embeddings.weight", "encoder.rel_embeddings.weight")
        self._word_norm = norm("embeddings")
        self._distances = self._normalize(distances, norm("encoder"))

    def _normalize(self, vectors: Tensor, norm: list[Tensor]) -> Tensor:
        normalized = functional.layer_norm(vectors.float(), (self.width,), norm[0], norm[1], self._epsilon)
        return normalized.to(self.device, self.dtype)

    def embed(self, texts: Sequence[Sequence[int]], step: int = 1) -> tuple[Tensor, Tensor]:
        """The first layer's input for lists of token ids, padded to a multiple of `step`, and the mask of tokens."""
        length = round_up(max(map(len, texts)), step)
        ids = torch.tensor([[*text, *[0] * (length - len(text))] for text in texts])
        mask = torch.arange(length) < torch.tensor([len(text) for text in texts])[:, None]
        return self._normalize(self._words[ids], self._word_norm), mask.to(self.device)

    def run_layers(self, states: Tensor, mask: Tensor, first: int = 0, stop: int | None = None) -> Tensor:
        """Layers `first` to `stop`, so that the output of frozen lower layers can be computed once."""
        rows = self._distance_rows(states.shape[1])
        distances = self._distances[int(rows.min()) : int(rows.max()) + 1]
        lookup = (rows - rows.min()).to(self.device)
        padding = torch.where(mask, 0.0, -1e4).to(self.dtype)[None, :, None, :]
        for layer in list(self.layers)[first:stop]:
            states = layer(states, padding, distances, lookup)
        return states

    def forward(self, texts: Sequence[Sequence[int]], step: int = 1) -> tuple[Tensor, Tensor]:
        """The last layer's state of every token, and the mask of tokens."""
        states, mask = self.embed(texts, step)
        return self.run_layers(states, mask), mask

    def _distance_rows(self, length: int) -> Tensor:
        """Near distances have a row each; far ones share rows on a logarithmic scale."""
        distance = torch.arange(length)[:, None] - torch.arange(length)
        near = self._buckets // 2
        scale = torch.log(distance.abs().clamp(min=near) / near) / math.log((self._farthest - 1) / near)
        far = (torch.ceil(scale * (near - 1)).long() + near) * distance.sign()
        return (torch.where(distance.abs() <= near, distance, far) + self._buckets).clamp(0, 2 * self._buckets - 1)
