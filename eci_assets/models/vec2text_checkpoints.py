"""Finds Vec2Text's checkpoints and loads them, which the package's own loader cannot do on transformers 5."""

import json
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from unittest.mock import patch

import numpy as np

from eci_assets.errors import EciError
from eci_assets.models.hub import model_file

if TYPE_CHECKING:
    import torch

_WEIGHTS = ("model.safetensors", "pytorch_model.bin", "model.safetensors.index.json", "pytorch_model.bin.index.json")
# Copies of `shared.weight`, which a checkpoint may leave out.
_TIED = ("embed_tokens.weight", "lm_head.weight", "shared.weight")


class Checkpoint(NamedTuple):
    name: str
    config: dict[str, Any]

    @property
    def embedder(self) -> str:
        """The model whose vectors it was trained to invert."""
        return str(self.config.get("embedder_model_api") or self.config["embedder_model_name"])


def read_checkpoint(name: str) -> Checkpoint:
    config = _read_json(name, "config.json")
    if not {"model_name_or_path", "embedder_model_name"} <= config.keys():
        raise EciError(f"{name} is not a Vec2Text checkpoint. Check inverter.hypothesizer and inverter.corrector.")
    return Checkpoint(name, config)


def fetch(checkpoint: Checkpoint) -> None:
    """Make sure of every file that loading needs. The package builds a model on top of its pretrained base."""
    _weight_files(checkpoint.name)
    base = checkpoint.config["model_name_or_path"]
    model_file(base, "config.json")
    model_file(base, "tokenizer.json")
    _weight_files(base)


def load_corrector(hypothesizer: Checkpoint, corrector: Checkpoint, device: "torch.device") -> Any:
    import torch
    import transformers
    import vec2text

    # The import turns on the compiler's log, which would print a report at exit.
    torch._logging.set_logs()
    # The package prints as it loads, and its trainers download metrics that inversion never uses.
    with (
        redirect_stdout(StringIO()),
        redirect_stderr(StringIO()),
        patch("evaluate.load"),
        _random_state_kept(),
        tempfile.TemporaryDirectory() as scratch,
    ):
        arguments = transformers.TrainingArguments(output_dir=scratch, use_cpu=device.type == "cpu", report_to=[])
        guesser = vec2text.trainers.InversionTrainer(_load(vec2text.models.InversionModel, hypothesizer), arguments)
        return vec2text.trainers.Corrector(_load(vec2text.models.CorrectorEncoderModel, corrector), guesser, arguments)


def _load(architecture: Any, checkpoint: Checkpoint) -> Any:
    from transformers.modeling_utils import load_state_dict

    config = dict(checkpoint.config)
    if config.get("embedder_model_api"):
        # The package would download a local embedder as well, only to use its tokenizer.
        config["embedder_model_name"] = config["model_name_or_path"]
    try:
        model = architecture(architecture.config_class(**config))
        weights = {
            name: tensor
            for file in _weight_files(checkpoint.name)
            for name, tensor in load_state_dict(str(file), weights_only=True).items()
            if not name.startswith("embedder.")
        }
        absent = model.load_state_dict(weights, strict=False).missing_keys
    except Exception as error:  # The libraries raise unrelated types for a bad configuration or damaged weights.
        reason = " ".join(str(error).split())[:200]
        raise EciError(f"Cannot load {checkpoint.name} as Vec2Text's {architecture.__name__} ({reason}).") from error
    if absent := [name for name in absent if not name.startswith("embedder.") and not name.endswith(_TIED)]:
        raise EciError(
            f"{checkpoint.name} lacks {absent[0]} and {len(absent) - 1} more weights. "
            "Check that inverter.hypothesizer and inverter.corrector are whole, and not swapped."
        )
    # Hypotheses are embedded by our own embedder.
    model.embedder = None
    # The package reads this, and transformers 5 leaves it unset.
    model.encoder_decoder.generation_config.length_penalty = 1.0
    return model


def _weight_files(model: str) -> list[Path]:
    errors = []
    for name in _WEIGHTS:
        try:
            file = model_file(model, name)
        except EciError as error:
            errors.append(error)
            continue
        if file.suffix != ".json":
            return [file]
        return [model_file(model, shard) for shard in sorted(set(_read_json(model, name)["weight_map"].values()))]
    raise errors[0]


def _read_json(model: str, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads(model_file(model, name).read_bytes()))
    except (ValueError, TypeError) as error:
        raise EciError(f"{name} of {model} is damaged. Save or download the checkpoint again.") from error


@contextmanager
def _random_state_kept() -> Iterator[None]:
    """Making a trainer reseeds every global generator."""
    import torch

    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng():
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
