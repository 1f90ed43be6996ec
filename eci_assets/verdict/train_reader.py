"""Trains the reader's adapter."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from eci_assets.digest import digest
from eci_assets.models.hardware import Hardware
from eci_assets.section import Section
from eci_assets.training.adapter import add_adapters, save_adapter
from eci_assets.training.loop import fit, shuffled_batches
from eci_assets.verdict.examples import Example, varied
from eci_assets.verdict.reader import Reader, Window


class Recipe(Section):
    backbone: str
    depth: int
    first_trained_layer: int
    rank: int = 16
    epochs: int = 2
    learning_rate: float = 4e-4
    batch_tokens: int = 400
    with_asides: bool = True
    seed: int = 0


RECIPES = {
    "large": Recipe(backbone="cross-encoder/nli-deberta-v3-large", depth=22, first_trained_layer=10),
    "small": Recipe(backbone="cross-encoder/nli-deberta-v3-small", depth=6, first_trained_layer=1, learning_rate=8e-4),
}
INCIDENT_RECIPE = RECIPES["small"].model_copy(update={"rank": 8, "epochs": 1, "with_asides": False})


def train_reader(examples: Sequence[Example], recipe: Recipe, hardware: Hardware, path: Path) -> None:
    torch.manual_seed(recipe.seed)
    reader = Reader(recipe.backbone, recipe.depth, hardware)
    add_adapters(reader.encoder.layers, recipe.rank, recipe.first_trained_layer)
    batches = []
    for epoch in range(recipe.epochs):
        shown = varied(examples, recipe.seed + epoch) if recipe.with_asides else examples
        labelled = [pair for example in shown for pair in _windows(reader, example)]
        order = shuffled_batches([len(window.ids) for window, _ in labelled], recipe.batch_tokens, recipe.seed + epoch)
        batches += [[labelled[position] for position in batch] for batch in order]

    def loss(batch: list[tuple[Window, list[float]]]) -> Tensor:
        logits = torch.cat(reader([window for window, _ in batch]))
        labels = torch.tensor([label for _, labels in batch for label in labels], device=logits.device)
        return binary_cross_entropy_with_logits(logits, labels)

    checkpoint = path.with_name(f".{digest(examples, recipe)}.checkpoint")
    fit(
        reader,
        batches,
        loss,
        learning_rate=recipe.learning_rate,
        checkpoint=checkpoint,
        description="reader",
        seed=recipe.seed,
    )
    save_adapter(reader, path, recipe.model_dump())


def _windows(reader: Reader, example: Example) -> list[tuple[Window, list[float]]]:
    labels = iter(example.labels)
    return [(window, [next(labels) for _ in window.events]) for window in reader.windows(*example[:2])]
