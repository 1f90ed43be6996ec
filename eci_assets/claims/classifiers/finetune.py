"""Fine-tunes one of the paper's systems."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import AutoModel

from eci_assets.claims.classifiers.network import SentenceClassifier
from eci_assets.claims.classifiers.pretrained import load_pretrained
from eci_assets.claims.classifiers.systems import SYSTEMS
from eci_assets.claims.settings import ClassifierSettings
from eci_assets.models.hardware import Hardware
from eci_assets.training.loop import fit


def preprocess(sentence: str) -> str:
    """Lower-cased words, without punctuation or stop words. "Because" is a stop word."""
    return " ".join(word for word in re.findall(r"\w+", sentence.lower()) if word not in ENGLISH_STOP_WORDS)


def train_and_predict(
    name: str,
    training: Sequence[tuple[str, bool]],
    unseen: Sequence[str],
    settings: ClassifierSettings,
    hardware: Hardware,
    checkpoint: Path,
) -> list[float]:
    """The probability that each unseen sentence is causal."""
    system, device = SYSTEMS[name], hardware.torch_device()
    torch.manual_seed(settings.seed)
    backbone, tokenizer = load_pretrained(AutoModel, getattr(settings, system.backbone), torch.float32)
    backbone.get_input_embeddings().requires_grad_(settings.train_embeddings)
    model = SentenceClassifier(backbone, system.cross_attention).to(device)
    texts = [*(text for text, _ in training), *unseen]
    texts = list(map(preprocess, texts)) if settings.preprocess else texts
    encoded = tokenizer(texts, truncation=True, max_length=settings.max_tokens)["input_ids"]
    labels = torch.tensor([float(label) for _, label in training], device=device)

    def logits(rows: list[int]) -> Tensor:
        inputs = tokenizer.pad({"input_ids": [encoded[row] for row in rows]}, return_tensors="pt").to(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=hardware.torch_dtype() == torch.bfloat16):
            return model(**inputs)

    def batches(rows: range) -> list[list[int]]:
        by_length = sorted(generator.sample(rows, len(rows)), key=lambda row: len(encoded[row]))
        cut = [by_length[start : start + settings.batch_size] for start in range(0, len(rows), settings.batch_size)]
        return generator.sample(cut, len(cut))

    generator = random.Random(settings.seed)
    fit(
        model,
        [batch for _ in range(settings.epochs) for batch in batches(range(len(training)))],
        lambda rows: binary_cross_entropy_with_logits(logits(rows), labels[rows]),
        learning_rate=settings.learning_rate,
        checkpoint=checkpoint,
        description=name,
        seed=settings.seed,
    )
    probabilities: dict[int, float] = {}
    with torch.inference_mode():
        for rows in batches(range(len(training), len(texts))):
            probabilities.update(zip(rows, logits(rows).sigmoid().tolist(), strict=True))
    return [probabilities[row] for row in sorted(probabilities)]
