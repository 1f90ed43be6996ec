"""The extractor's network: the lower layers of a DeBERTa-v3 encoder, and the head."""

from collections.abc import Sequence

from torch import nn

from eci_assets.claims.head import ClaimHead, Logits
from eci_assets.claims.recipe import Recipe
from eci_assets.claims.windows import Window
from eci_assets.models.deberta import Deberta
from eci_assets.models.hardware import Hardware

PADDING_STEP = 4


class ClaimModel(nn.Module):
    def __init__(self, recipe: Recipe, hardware: Hardware) -> None:
        super().__init__()
        self.encoder = Deberta(recipe.backbone, hardware, recipe.layers)
        self.head = ClaimHead(self.encoder.width).to(self.encoder.device)

    def forward(self, windows: Sequence[Window]) -> Logits:
        states, _ = self.encoder([window.token_ids for window in windows], PADDING_STEP)
        return self.head(states, windows)
