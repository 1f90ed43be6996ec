"""A preset is only a set of settings, laid over the defaults."""

from typing import Any

_CHAT = {"provider": "openai", "model": "gpt-6-luna"}

PRESETS: dict[str, dict[str, Any]] = {
    "local": {},
    "small": {
        "judge": {"model": "google/flan-t5-small"},
        "writer": {"model": "google/flan-t5-small"},
        "retrieval": {"candidates": 30},
        "filtering": {"local_judge_threshold": 0.3},
        "inverter": {"steps": 2, "beam": 1},
        "verdict": {"reader": "small"},
        "claims": {"adapter": "small"},
    },
    "openai": {
        "embedder": {"provider": "openai", "model": "text-embedding-3-small"},
        "judge": _CHAT,
        "writer": _CHAT,
    },
    "paper": {
        "embedder": {"provider": "openai", "model": "text-embedding-ada-002"},
        "judge": _CHAT,
        "writer": _CHAT,
        "inverter": {"method": "vec2text", "steps": 10, "beam": 4},
        "retrieval": {"retriever": "rank_bm25", "query": "story"},
        "filtering": {"min_pretreatment_cosine": 0.8, "max_intervention_cosine": 0.8},
        "estimation": {"effect": "similarity"},
    },
}
