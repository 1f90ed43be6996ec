"""The bundled stories and corpus, all model-written."""

from pathlib import Path

STORIES = Path(__file__).with_name("stories.jsonl")
CORPUS = Path(__file__).with_name("corpus.jsonl")
