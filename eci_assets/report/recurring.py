"""Groups the causes of all documents by meaning."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from eci_assets.lake.table import Row
from eci_assets.models.protocols import Embedder, Vectors
from eci_assets.progress import progress
from eci_assets.report.clustering import clusters
from eci_assets.report.gist import gist, label

MIN_COSINE = 0.5
_TEXTS_PER_CALL = 2000
# Of two quotes that are about as typical, the shorter makes the better label.
_COSINE_PER_WORD = 0.006


class Quote(NamedTuple):
    story_id: str
    kind: str
    event_idx: int
    start_char: int
    end_char: int
    text: str


def recurring_causes(quotes: Sequence[Quote], embedder: Embedder) -> list[Row]:
    by_gist: dict[str, list[Quote]] = defaultdict(list)
    for quote in quotes:
        if said := gist(quote.text):
            by_gist[said].append(quote)
    if _documents([quote for some in by_gist.values() for quote in some]) < 2:
        return []
    gists = sorted(by_gist)
    vectors = _embed(gists, embedder)
    groups = []
    for members in clusters(vectors, MIN_COSINE):
        ranked = _most_typical_first([gists[member] for member in members], vectors[members], by_gist)
        found = [quote for said in ranked for quote in by_gist[said]]
        if _documents(found) > 1:
            groups.append(_group(found))
    # Inferred causes are of the outcome. Stated ones are of anything, and in accident reports mostly of a death.
    groups.sort(key=lambda group: (-group["inferred_documents"], -group["documents"], group["label"]))
    return [{"group_idx": index, **group} for index, group in enumerate(groups)]


def _embed(texts: Sequence[str], embedder: Embedder) -> Vectors:
    parts = []
    with progress("recurring_causes", len(texts)) as advance:
        for start in range(0, len(texts), _TEXTS_PER_CALL):
            parts.append(embedder.embed(texts[start : start + _TEXTS_PER_CALL]))
            advance(len(parts[-1]))
    return np.concatenate(parts)


def _most_typical_first(gists: list[str], vectors: Vectors, by_gist: dict[str, list[Quote]]) -> list[str]:
    centre = np.average(vectors, axis=0, weights=[len(by_gist[said]) for said in gists])
    labels = [label(by_gist[said][0].text) for said in gists]
    # A figure belongs to one case, so it counts as many words.
    lengths = [len(text.split()) + 10 * any(map(str.isdigit, text)) for text in labels]
    scores = vectors @ centre - _COSINE_PER_WORD * np.array(lengths)
    return [gists[place] for place in np.argsort(-scores, kind="stable")]


def _documents(quotes: Sequence[Quote], kind: str | None = None) -> int:
    return len({quote.story_id for quote in quotes if kind in (None, quote.kind)})


def _group(quotes: Sequence[Quote]) -> Row:
    story_ids, kinds, event_indices, start_chars, end_chars, texts = map(list, zip(*quotes, strict=True))
    return {
        "label": label(texts[0]),
        "quote": texts[0],
        "documents": _documents(quotes),
        "inferred_documents": _documents(quotes, "inferred"),
        "stated_documents": _documents(quotes, "stated"),
        "story_ids": story_ids,
        "kinds": kinds,
        "event_indices": event_indices,
        "start_chars": start_chars,
        "end_chars": end_chars,
    }
