"""Claim extraction against the same weights, run one sentence at a time by transformers in float32."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel

from benchmarks.harness import Row, data_folder, seconds
from eci_assets.claims.corpora import cnc_spans
from eci_assets.claims.evaluate import score_extractor
from eci_assets.claims.extractor import Extractor, load_recipe
from eci_assets.claims.reading import Reading
from eci_assets.claims.settings import ClaimsSettings
from eci_assets.models.deberta import Deberta
from eci_assets.models.hardware import Hardware

PROJECTIONS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}


class TransformersEncoder(nn.Module):
    """The stock model, with the adapted encoder's weights and no more layers than it has."""

    def __init__(self, backbone: str, adapted: Deberta) -> None:
        super().__init__()
        self.tokenizer, self.device = adapted.tokenizer, adapted.device
        self.stock = AutoModel.from_pretrained(backbone, dtype=torch.float32).to(self.device)
        del self.stock.encoder.layer[len(adapted.layers) :]
        for ours, theirs in zip(adapted.layers, self.stock.encoder.layer, strict=True):
            for name, path in PROJECTIONS.items():
                theirs.get_submodule(path).weight = ours.get_submodule(name).weight

    def forward(self, texts: Sequence[Sequence[int]], step: int) -> tuple[Tensor, None]:
        return self.stock(input_ids=torch.tensor(texts, device=self.device)).last_hidden_state, None


def plain_extractor(settings: ClaimsSettings) -> Extractor:
    extractor = Extractor.load(settings.adapter_file, Hardware(precision="float32", batch_tokens=1))
    extractor.model.encoder = TransformersEncoder(load_recipe(settings.adapter_file).backbone, extractor.model.encoder)
    return extractor


def measure() -> list[Row]:
    settings, dev = ClaimsSettings(), cnc_spans(data_folder(), "dev")
    sentences = [example.text for example in dev]

    def run(load: Callable[[], Extractor]) -> tuple[float, dict[str, float]]:
        extractor = load()
        extractor.read(sentences[:4])
        readings: list[list[Reading]] = []
        taken = seconds(lambda: readings.extend(extractor.read(sentences)))
        return taken, {score.measure: score.value for score in score_extractor(dev, readings, settings)}

    ours, our_scores = run(lambda: Extractor.load(settings.adapter_file, Hardware()))
    theirs, their_scores = run(lambda: plain_extractor(settings))
    compared = ("sentence F1", "shared-task span F1", "exact span F1")
    note = "; ".join(f"{name} {our_scores[name]:.3f} against {their_scores[name]:.3f}" for name in compared)
    work = f"Extract the claims of {len(dev)} sentences"
    return [Row(work, "the same model in transformers, float32, one sentence at a time", ours, theirs, note=note)]
