"""Trains the extractor: low-rank updates of the encoder's upper layers, and the head."""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from scipy.special import logit
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from eci_assets.claims.corpora import Split
from eci_assets.claims.extractor import Extractor
from eci_assets.claims.head import claim_loss, slot_relations
from eci_assets.claims.model import ClaimModel
from eci_assets.claims.reading import sentence_probability
from eci_assets.claims.recipe import Recipe
from eci_assets.claims.relation import Example
from eci_assets.claims.windows import WINDOW_TOKENS, Window, split_windows
from eci_assets.digest import digest, file_digest
from eci_assets.errors import EciError
from eci_assets.models.batching import length_batches
from eci_assets.models.deberta import Deberta
from eci_assets.models.hardware import Hardware
from eci_assets.progress import progress
from eci_assets.training.adapter import add_adapters, save_adapter
from eci_assets.training.loop import fit, shuffled_batches


def train_adapter(split: Split, recipe: Recipe, hardware: Hardware, output: Path, start: Path | None = None) -> None:
    """Write an adapter to `output`, from scratch or continuing the adapter `start`."""
    torch.manual_seed(recipe.seed)
    model = ClaimModel(recipe, hardware)
    add_adapters(model.encoder.layers, recipe.rank, recipe.frozen_layers)
    if start:
        model.load_state_dict(load_file(start), strict=False)
    windows = _fitting_one_window(split.train, model.encoder)
    examples = [split.train[window.sentence] for window in windows]
    relations = list(map(slot_relations, examples, windows))
    lower = _frozen_states(model.encoder, windows, recipe.frozen_layers, hardware.batch_tokens)
    lengths = [len(window.token_ids) for window in windows]

    def loss(batch: list[int]) -> Tensor:
        states = pad_sequence([lower[row] for row in batch], batch_first=True).to(model.encoder.device)
        mask = torch.arange(states.shape[1]) < torch.tensor([lengths[row] for row in batch])[:, None]
        states = model.encoder.run_layers(states, mask.to(states.device), recipe.frozen_layers)
        logits = model.head(states, [windows[row] for row in batch])
        return claim_loss(logits, [examples[row].is_causal for row in batch], [relations[row] for row in batch])

    seeds = range(recipe.seed * recipe.epochs, (recipe.seed + 1) * recipe.epochs)
    fit(
        model,
        [batch for seed in seeds for batch in shuffled_batches(lengths, recipe.batch_tokens, seed)],
        loss,
        learning_rate=recipe.learning_rate,
        checkpoint=output.with_name(f"{digest(split.train, recipe, start and file_digest(start))}.checkpoint"),
        description="claim extractor",
        seed=recipe.seed,
    )
    readings = Extractor(model, 1.0, hardware.batch_tokens).read([example.text for example in split.held_out])
    temperature = fit_temperature(list(map(sentence_probability, readings)), [e.is_causal for e in split.held_out])
    save_adapter(model, output, recipe.model_dump() | {"temperature": temperature})


def fit_temperature(probabilities: Sequence[float], labels: Sequence[bool]) -> float:
    """The one with the least log loss. It is at least 1, so a few easy sentences cannot make the model surer."""
    margins = logit(np.clip(probabilities, 1e-12, 1 - 1e-12)) * np.where(labels, 1, -1)
    return min((tenths / 10 for tenths in range(10, 51)), key=lambda t: np.logaddexp(0, -margins / t).sum())


def _fitting_one_window(examples: Sequence[Example], encoder: Deberta) -> list[Window]:
    """A longer sentence's label does not say which of its windows is causal."""
    windows = split_windows([example.text for example in examples], encoder.tokenizer)
    counts = Counter(window.sentence for window in windows)
    fitting = [window for window in windows if counts[window.sentence] == 1]
    if not fitting:
        raise EciError(f"Every training sentence is over {WINDOW_TOKENS} tokens. Give one sentence a row.")
    if left_out := len(examples) - len(fitting):
        print(f"Sentences left out of training, being over {WINDOW_TOKENS} tokens: {left_out}", file=sys.stderr)
    return fitting


@torch.no_grad()
def _frozen_states(encoder: Deberta, windows: Sequence[Window], layers: int, batch_tokens: int) -> dict[int, Tensor]:
    """The frozen layers' output never changes, so every epoch shares one pass."""
    states = {}
    with progress("frozen layers", len(windows)) as advance:
        for batch in length_batches([len(window.token_ids) for window in windows], batch_tokens):
            embedded, mask = encoder.embed([windows[row].token_ids for row in batch])
            for row, output, kept in zip(batch, encoder.run_layers(embedded, mask, 0, layers), mask, strict=True):
                states[row] = output[kept].cpu()
            advance(len(batch))
    return states
