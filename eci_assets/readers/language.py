"""Tells when a text is clearly not English."""

import re

import pycld2

from eci_assets.errors import StoryError

# CLD2 rejects control characters and non-characters.
_NOT_WORDS = re.compile(r"[^\w .,'\u0300-\u1fff]+")
_ENGLISH_WORDS = frozenset(
    [
        "the",
        "and",
        "of",
        "with",
        "from",
        "that",
        "this",
        "were",
        "had",
        "has",
        "have",
        "they",
        "she",
        "his",
        "when",
        "after",
        "while",
    ]
)
_FEWEST_BYTES = 30


def require_english(text: str) -> None:
    """Abbreviations, names and capitals mislead a detector, so any doubt counts as English."""
    words = _NOT_WORDS.sub(" ", text)
    reliable, length, languages = pycld2.detect(words, isPlainText=True)
    name, code, percent, _ = languages[0]
    if not reliable or code in ("en", "un", "sco") or percent < 60:
        return
    if words.isascii() and (length < _FEWEST_BYTES or words.isupper() or _has_english_grammar(words)):
        return
    raise StoryError(f"the text is not English (it looks like {name.title()}). Translate it: the models read English.")


def _has_english_grammar(text: str) -> bool:
    words = text.lower().split()
    return sum(word in _ENGLISH_WORDS for word in words) > len(words) / 12
