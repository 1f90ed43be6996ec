"""Tells when a text is clearly not English."""

import re

import pycld2

from eci_assets.errors import StoryError

# CLD2 rejects control characters and non-characters.
_NOT_WORDS = re.compile(r"[^\w .,'\u0300-\u1fff]+")
_OTHER_SCRIPT = re.compile(r"[^\x00-\u036f\u1e00-\u1eff]")
_ENGLISH_WORD = re.compile(r"(?i)\b(?:the|and|of|with|from|that|this|were|had|has|they|she|his|when|after|while)\b")
# On a line of names or abbreviations CLD2 guesses a rare language, so a short text must look like one of these.
_COMMON = frozenset({"de", "es", "fr", "it", "pt", "nl", "pl", "tr", "sv", "cs", "fi", "hu", "ro", "vi"})
_SHORT = 30
_LONG = 150


def require_english(text: str) -> None:
    """Any doubt counts as English."""
    words = _NOT_WORDS.sub(" ", text)
    reliable, _, languages = pycld2.detect(words, isPlainText=True)
    name, code, percent, _ = languages[0]
    if not reliable or code in ("en", "un") or percent < 60:
        return
    if len(_OTHER_SCRIPT.findall(words)) < len(words) / 4:
        if len(_ENGLISH_WORD.findall(words)) > len(words.split()) / 12 or (words.isupper() and code not in _COMMON):
            return
        if len(words) < (_SHORT if code in _COMMON and not words.isupper() else _LONG):
            return
    raise StoryError(f"the text is not English (it looks like {name.title()}). Translate it: the models read English.")
