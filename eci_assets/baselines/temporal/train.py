"""Teaches the temporal predictor from the order of a corpus's sentences. It sees no causal label."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from eci_assets.baselines.temporal.predictor import AFTER, BEFORE, UNRELATED, TemporalPredictor
from eci_assets.digest import digest
from eci_assets.errors import EciError
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import model_identity
from eci_assets.readers.sentences import sentence_spans
from eci_assets.synthetic_control.near_copies import near_copies
from eci_assets.training.adapter import add_adapters, save_adapter
from eci_assets.training.loop import fit, shuffled_batches

RANK = 16
LEARNING_RATE = 1.5e-3
BATCH_TOKENS = 768
# One document in so many is kept out of training, to measure the predictor.
HELD_OUT = 20
FEWEST_DOCUMENTS = 2 * HELD_OUT

Example = tuple[tuple[str, str], int]


def training_documents(corpus: Iterable[str], left_out: Sequence[str], count: int) -> list[list[str]]:
    """The sentences of the first `count` documents that have two, less the near copies of the `left_out` stories."""
    documents: dict[str, list[str]] = {}
    for text in corpus:
        if len(spans := sentence_spans(text)) > 1:
            documents[text] = [" ".join(text[start:end].split()) for start, end in spans]
        if len(documents) == count:
            break
    texts = list(documents)
    for story in left_out:
        texts = [text for text, copied in zip(texts, near_copies(story, texts), strict=True) if not copied]
    if len(texts) < FEWEST_DOCUMENTS:
        raise EciError(
            f"Only {len(texts)} documents have two sentences and are not left out, and training needs "
            f"{FEWEST_DOCUMENTS}. Give a larger corpus, or raise --documents."
        )
    return [documents[text] for text in texts]


def examples(documents: Sequence[Sequence[str]]) -> list[Example]:
    """Three a document: adjacent sentences in order, adjacent ones reversed, and a sentence beside a stranger."""
    generator = random.Random(0)
    found: list[Example] = []
    for place, sentences in enumerate(documents):
        first, second = (generator.randrange(len(sentences) - 1) for _ in range(2))
        other = documents[place - generator.randrange(1, len(documents))]
        found += [
            ((sentences[first], sentences[first + 1]), BEFORE),
            ((sentences[second + 1], sentences[second]), AFTER),
            ((generator.choice(sentences), generator.choice(other)), UNRELATED),
        ]
    return found


def train_predictor(
    documents: list[list[str]], backbone: str, layers: int, hardware: Hardware, out: Path
) -> dict[str, Any]:
    """Write the adapter, and return its recipe, which has the accuracies on held-out documents."""
    cut = len(documents) // HELD_OUT
    training, held_out = examples(documents[cut:]), examples(documents[:cut])
    torch.manual_seed(0)
    predictor = TemporalPredictor(backbone, layers, hardware)
    for dropout in predictor.modules():
        if isinstance(dropout, nn.Dropout):
            # One pass over the data cannot overfit, and drawing the masks is slow on a CPU.
            dropout.p = 0
    owners = [module for name, module in predictor.encoder.named_modules() if "layer." in name]
    add_adapters(nn.ModuleList(owners), RANK)
    encoded = predictor.encode([pair for pair, _ in training])
    relations = torch.tensor([relation for _, relation in training], device=hardware.torch_device())

    def loss(batch: list[int]) -> Tensor:
        return nn.functional.cross_entropy(predictor([encoded[position] for position in batch]), relations[batch])

    name = digest(training, model_identity(backbone), layers, RANK, LEARNING_RATE, BATCH_TOKENS)
    fit(
        predictor,
        shuffled_batches([len(ids) for ids, _ in encoded], BATCH_TOKENS, seed=0),
        loss,
        learning_rate=LEARNING_RATE,
        checkpoint=out.with_name(f"{name}.checkpoint"),
        description="temporal predictor",
    )
    recipe = {"backbone": backbone, "layers": layers, "pairs": len(training), **_accuracies(predictor, held_out)}
    save_adapter(predictor, out, recipe)
    return recipe


def _accuracies(predictor: TemporalPredictor, held_out: Sequence[Example]) -> dict[str, float]:
    relations = torch.tensor([relation for _, relation in held_out])
    probabilities = predictor.relations([pair for pair, _ in held_out])
    ordered = probabilities[:, [BEFORE, AFTER]].argmax(-1) == relations
    return {
        "held_out_pairs": len(held_out),
        "accuracy": (probabilities.argmax(-1) == relations).float().mean().item(),
        "order_accuracy": ordered[relations != UNRELATED].float().mean().item(),
    }
