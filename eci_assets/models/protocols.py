"""The roles that models play. Every method takes a whole batch and answers in the same order."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector a text."""


class Judge(Protocol):
    def finds(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """For each (passage, event): does the event occur in the passage? Two wordings, joined by OR."""

    def agrees(self, questions: Sequence[tuple[Sequence[str], str]]) -> list[float]:
        """For each (story's events, yes/no question): the probability of yes."""


class Writer(Protocol):
    def summarize(self, documents: Sequence[str]) -> list[list[str]]:
        """At most five short events a document, in order, with names kept."""

    def anonymize(self, stories: Sequence[Sequence[str]]) -> list[list[str]]:
        """The same events, as many as were given, with people's names replaced."""

    def preface(self, events: Sequence[str]) -> list[str]:
        """What could have come before each event: the pretreatment of a treatment that opens its story."""


class Target(NamedTuple):
    """A unit vector to put into words, and the texts whose embeddings were mixed into it."""

    vector: Vectors
    sources: Sequence[str]


class Inversion(NamedTuple):
    text: str
    cosine: float


class Inverter(Protocol):
    def invert(self, targets: Sequence[Target]) -> list[Inversion]: ...
