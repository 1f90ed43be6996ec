"""Turns a sentence into words, and the words into windows that fit the encoder."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from tokenizers import Tokenizer

from eci_assets.claims.relation import Span

# Punctuation stands alone, so ordinary text and the corpus's pre-tokenized text reach the model in one form.
# The bounds keep any word shorter than a window.
WORD = re.compile(r"\w{1,30}(?:-\w{1,30}|[.,:/]\d{1,30}){0,3}|\S")
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
WINDOW_TOKENS = 192


class Window(NamedTuple):
    sentence: int
    words: list[Span]
    token_ids: list[int]
    # The first token of each word. Slot 0 is the start token, which stands for "no word".
    slots: list[int]


def split_windows(sentences: Sequence[str], tokenizer: Tokenizer) -> list[Window]:
    """Every word is in a window. Those of a long sentence overlap by half, and a blank sentence has none."""
    matches = [list(WORD.finditer(sentence.translate(STRAIGHT_QUOTES))) for sentence in sentences]
    vocabulary = {word[0] for word in chain.from_iterable(matches)}
    opening, closing, unknown = tokenizer.encode("[CLS][SEP][UNK]", add_special_tokens=False).ids
    tokens_of = {word: tokenizer.encode(word, add_special_tokens=False).ids or [unknown] for word in vocabulary}
    windows = []
    for index, words in enumerate(matches):
        tokens = [tokens_of[word[0]] for word in words]
        starts = list(accumulate(map(len, tokens), initial=0))
        for first, stop in _word_ranges(starts):
            windows.append(
                Window(
                    index,
                    [word.span() for word in words[first:stop]],
                    [opening, *chain.from_iterable(tokens[first:stop]), closing],
                    [0, *(start - starts[first] + 1 for start in starts[first:stop])],
                )
            )
    return windows


def _word_ranges(starts: list[int]) -> Iterator[tuple[int, int]]:
    first = stop = 0
    while stop < len(starts) - 1:
        stop = max(first + 1, bisect_right(starts, starts[first] + WINDOW_TOKENS) - 1)
        yield first, stop
        first = min(stop, bisect_left(starts, starts[first] + WINDOW_TOKENS // 2))
