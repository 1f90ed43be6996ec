"""Keeps out of an export the characters that XML cannot hold, and counts them."""

import re

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Cleaner:
    def __init__(self) -> None:
        self._replaced = 0

    def __call__(self, text: str) -> str:
        text, count = _ILLEGAL.subn("\ufffd", text)
        self._replaced += count
        return text

    @property
    def notes(self) -> list[str]:
        note = f"Control characters that were replaced by U+FFFD: {self._replaced:,}. The JSON export keeps them."
        return [note] if self._replaced else []
