"""Keeps a story from being its own donor."""

from collections.abc import Iterator, Sequence

from eci_assets.synthetic_control.words import words

PHRASE_WORDS = 3
COPIED_SHARE = 0.8
# A shorter document may be a stock sentence that the story happens to use.
SHORTEST_EXCERPT = 20


def near_copies(story_text: str, documents: Sequence[str]) -> list[bool]:
    """Whether each document repeats most of the story's wording, or is an excerpt of it.

    Casing, punctuation, a few changed words and any text around the copy make no difference.
    """
    story = words(story_text)
    vocabulary = set(story)
    return [
        _repeats(story, vocabulary, document)
        or (SHORTEST_EXCERPT <= len(document) < len(story) and _repeats(document, set(document), story))
        for document in map(words, documents)
    ]


def _repeats(original: list[str], vocabulary: set[str], text: list[str]) -> bool:
    """Whether most of the original's words lie in phrases that the text has too."""
    # Nearly every document is settled by its vocabulary, at a tenth of the cost.
    if not original or len(vocabulary.intersection(text)) < 0.6 * len(vocabulary):
        return False
    length = min(PHRASE_WORDS, len(original))
    phrases = set(_phrases(text, length))
    copied: set[int] = set()
    for start, phrase in enumerate(_phrases(original, length)):
        if phrase in phrases:
            copied.update(range(start, start + length))
    return len(copied) >= COPIED_SHARE * len(original)


def _phrases(text: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(text[offset:] for offset in range(length)), strict=False)
