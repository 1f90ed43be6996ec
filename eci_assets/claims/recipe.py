"""How an adapter is made. Each adapter file carries its recipe."""

from pydantic import Field

from eci_assets.section import Section


class Recipe(Section):
    backbone: str
    # The top layers serve the backbone's own task, and are left out.
    layers: int = Field(ge=1)
    frozen_layers: int = Field(ge=0)
    rank: int = Field(16, ge=1)
    epochs: int = Field(ge=1)
    learning_rate: float = Field(gt=0)
    batch_tokens: int = Field(512, ge=1)
    seed: int = Field(0, ge=0)
    # Divides the sentence logit. Fitted on the held-out sentences after training.
    temperature: float = Field(1.0, gt=0)


RECIPES = {
    "large": Recipe(
        backbone="cross-encoder/nli-deberta-v3-large", layers=18, frozen_layers=8, epochs=3, learning_rate=6e-4
    ),
    "small": Recipe(
        backbone="cross-encoder/nli-deberta-v3-small", layers=6, frozen_layers=2, rank=8, epochs=2, learning_rate=1e-3
    ),
}
