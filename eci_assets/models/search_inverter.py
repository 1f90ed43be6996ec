"""Turns a vector into text by search, with any embedder: propose, embed, correct.

A hypothesis is a sequence of clauses from the texts that were mixed into the target. A step adds, drops or
swaps a clause. The clauses' own vectors predict which corrections are worth embedding.
"""

import re
from collections.abc import Sequence

import numpy as np

from eci_assets.models.protocols import Embedder, Inversion, Target, Vectors
from eci_assets.models.vectors import embed_groups

_CLAUSE_BREAK = re.compile(r"(?<=[.!?])\s+|[;:]\s+|,\s+(?=(?:and|but|so|then|because)\b)")
_MAX_CLAUSES = 5
_PROPOSALS = 2

Hypothesis = tuple[int, ...]


class _Search:
    def __init__(self, target: Target) -> None:
        self.target = target.vector
        by_source = [[clause for clause in _CLAUSE_BREAK.split(source) if clause.strip()] for source in target.sources]
        self.clauses = list(dict.fromkeys(_as_sentence(clause) for source in by_source for clause in source))
        self.cosines: dict[Hypothesis, float] = {}
        self.expanded: set[Hypothesis] = set()
        self.vectors: Vectors = np.empty(0, np.float32)

    def text(self, hypothesis: Hypothesis) -> str:
        return " ".join(self.clauses[clause] for clause in hypothesis)

    def best(self, count: int) -> list[Hypothesis]:
        return sorted(self.cosines, key=lambda hypothesis: -self.cosines[hypothesis])[:count]

    def propose(self, beam: int) -> list[Hypothesis]:
        proposals: list[Hypothesis] = []
        for hypothesis in self.best(beam):
            if hypothesis not in self.expanded:
                self.expanded.add(hypothesis)
                untried = [
                    one for one in self._corrections(hypothesis) if one not in self.cosines and one not in proposals
                ]
                proposals += self._most_promising(untried)
        return proposals

    def _corrections(self, hypothesis: Hypothesis) -> list[Hypothesis]:
        shorter = [hypothesis[:place] + hypothesis[place + 1 :] for place in range(len(hypothesis))]
        stems = [*shorter, hypothesis] if len(hypothesis) < _MAX_CLAUSES else shorter
        unused = [clause for clause in range(len(self.clauses)) if clause not in hypothesis]
        return [one for one in (*shorter, *((*stem, clause) for stem in stems for clause in unused)) if one]

    def _most_promising(self, hypotheses: list[Hypothesis]) -> list[Hypothesis]:
        members = np.zeros((len(hypotheses), len(self.clauses)), np.float32)
        for row, hypothesis in enumerate(hypotheses):
            members[row, list(hypothesis)] = 1
        predicted = members @ self.vectors
        promise = predicted @ self.target / np.linalg.norm(predicted, axis=1)
        return [hypotheses[row] for row in np.argsort(-promise, kind="stable")[:_PROPOSALS]]


class SearchInverter:
    def __init__(self, embedder: Embedder, steps: int, beam: int) -> None:
        self._embedder, self._steps, self._beam = embedder, steps, beam

    def invert(self, targets: Sequence[Target]) -> list[Inversion]:
        searches = [_Search(target) for target in targets]
        singles = [[(clause,) for clause in range(len(search.clauses))] for search in searches]
        for search, vectors in zip(searches, self._score(searches, singles), strict=True):
            search.vectors = vectors
        for _ in range(self._steps):
            self._score(searches, [search.propose(self._beam) for search in searches])
        best = [search.best(1)[0] for search in searches]
        return [Inversion(search.text(one), search.cosines[one]) for search, one in zip(searches, best, strict=True)]

    def _score(self, searches: list[_Search], proposals: Sequence[Sequence[Hypothesis]]) -> list[Vectors]:
        """All searches share one call of the embedder a step."""
        texts = [[search.text(one) for one in some] for search, some in zip(searches, proposals, strict=True)]
        embedded = embed_groups(self._embedder, texts)
        for search, some, vectors in zip(searches, proposals, embedded, strict=True):
            search.cosines.update(
                (one, float(vector @ search.target)) for one, vector in zip(some, vectors, strict=True)
            )
        return embedded


def _as_sentence(clause: str) -> str:
    clause = re.sub(r"^(?:and|but|so) (?=\w)", "", clause.strip())
    return clause[0].upper() + clause[1:] + ("." if clause[-1].isalnum() else "")
