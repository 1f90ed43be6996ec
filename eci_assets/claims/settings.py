"""Settings of the claim extractor and of the sentence classifiers that it is compared with."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from eci_assets.claims.recipe import RECIPES
from eci_assets.section import Section

PACKAGED_ADAPTERS = Path(__file__).parent / "adapters"
ADAPTER_FILE = "adapter.safetensors"

SystemName = Literal["roberta", "roberta_cross", "roberta_cross_augmented", "deberta", "deberta_augmented"]


class ClaimsSettings(Section):
    adapter: str = Field("large", description='"large", "small", or a folder written by `eci train claims`')
    threshold: float = Field(0.5, gt=0, lt=1, description="A sentence is causal from this probability")
    relation_threshold: float = Field(0.3, gt=0, lt=1, description="The score that each further relation needs")

    @property
    def adapter_file(self) -> Path:
        return (PACKAGED_ADAPTERS / self.adapter if self.adapter in RECIPES else Path(self.adapter)) / ADAPTER_FILE


class ClassifierSettings(Section):
    """The defaults are the paper's, and want a GPU."""

    data: Path | None = Field(None, description="The folder that holds cnc/. Unset, the classifiers' tables are empty")
    systems: tuple[SystemName, ...] = Field(
        ("roberta", "roberta_cross", "roberta_cross_augmented", "deberta", "deberta_augmented"),
        min_length=1,
        description="The rows of the paper's Table 4 to train",
    )
    roberta: str = Field("FacebookAI/roberta-base", description="The backbone of the RoBERTa systems")
    deberta: str = Field("microsoft/deberta-base", description="The backbone of the DeBERTa systems")
    inserter: str = Field("distilbert/distilbert-base-uncased", description="The masked model that inserts words")
    preprocess: bool = Field(True, description="Lower-case, and drop stop words and punctuation")
    copies: int = Field(2, ge=1, le=10, description="Augmented copies of each training sentence")
    insertion_rate: float = Field(0.3, gt=0, le=1, description="Words inserted for each word, ten at most")
    epochs: int = Field(3, ge=1, description="Passes over the training rows")
    batch_size: int = Field(4, ge=1, description="Sentences a step")
    learning_rate: float = Field(1e-5, gt=0, description="AdamW's peak rate")
    max_tokens: int = Field(450, ge=8, le=512, description="The classifiers read this many tokens of a sentence")
    train_embeddings: bool = Field(True, description="Off, the word table is frozen, which saves much on a CPU")
    train_rows: int | None = Field(None, ge=2, description="Train on a seeded sample of this size")
    seed: int = Field(0, ge=0, description="Seeds sampling, augmentation and training")
