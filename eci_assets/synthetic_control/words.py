"""The one definition of a word: a run of letters and digits."""

import re

_ASCII_SEPARATORS = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256))
_OTHER_SEPARATOR = re.compile(r"[^\x00-\x7f](?<!\w)")


def blank_separators(text: str) -> str:
    """Put a space for each character that is not part of a word, so that offsets stay as they were."""
    if not text.isascii():
        text = _OTHER_SEPARATOR.sub(" ", text)
    # Several times faster than a regular expression, and every document of the corpus passes through here.
    return text.encode().translate(_ASCII_SEPARATORS).decode()


def words(text: str) -> list[str]:
    return blank_separators(text.lower()).split()
