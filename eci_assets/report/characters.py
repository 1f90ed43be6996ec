"""What users' text needs to stay text in an export: no characters that XML cannot hold, and no formulas."""

import re

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def as_text(cell: object) -> object:
    """A CSV cell that no spreadsheet runs as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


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
