"""The embedder against sentence-transformers as it comes."""

import tempfile
from pathlib import Path

from sentence_transformers import SentenceTransformer

from benchmarks.harness import Row, seconds
from benchmarks.running import unseen_stories
from eci_assets.lake.cache import Cache
from eci_assets.models.hardware import Hardware
from eci_assets.models.local.embedder import LocalEmbedder
from eci_assets.settings import SENTENCE_EMBEDDER


def measure() -> list[Row]:
    stories = unseen_stories(170)
    texts = [" ".join(story[start:end]) for story in stories for start in range(5) for end in (start + 1, start + 2)]
    theirs = SentenceTransformer(SENTENCE_EMBEDDER, device="cpu")
    with tempfile.TemporaryDirectory() as scratch:
        ours = LocalEmbedder(SENTENCE_EMBEDDER, Hardware(device="cpu"), Cache(Path(scratch) / "cache"))
        cosines = (ours.compute(texts) * theirs.encode(texts)).sum(axis=1)
        timings = seconds(lambda: ours.compute(texts), 2), seconds(lambda: theirs.encode(texts), 2)
    note = f"cosine to it: mean {cosines.mean():.4f}, least {cosines.min():.4f}"
    return [Row(f"Embedding {len(texts):,} texts", "sentence-transformers", *timings, note=note)]
