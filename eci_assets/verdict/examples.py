"""Labelled stories as training examples, with irrelevant events mixed in."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from eci_assets.story import Story

_WITH_ASIDES = 0.3
_WITHOUT_CAUSE = 0.04
_NAME_AFTER_FIRST_WORD = re.compile(r" [A-Z][a-z]")
_IMPERSONAL_START = re.compile(r"(He|She|They|We|I|It|The|A|An|His|Her|My|Someone|There) ")


class Example(NamedTuple):
    events: tuple[str, ...]
    outcome: str
    labels: tuple[float, ...]


def labelled_examples(stories: Sequence[Story]) -> list[Example]:
    return [
        Example(story.events[: len(story.labels)], story.events[len(story.labels)], story.labels)
        for story in stories
        if story.labels
    ]


def sharpened(story: Story) -> Story:
    """The bundled stories grade background events 1 or 2 of 9, though nobody would call those causes."""
    return replace(story, labels=tuple(grade**1.5 / (grade**1.5 + (1 - grade) ** 1.5) for grade in story.labels or ()))


def asides(examples: Sequence[Example]) -> list[str]:
    """Events that could stand in any story. One with a stranger's name in it would be too easy to dismiss."""
    events = (event for example in examples for event in example.events)
    return [event for event in events if _IMPERSONAL_START.match(event) and not _NAME_AFTER_FIRST_WORD.search(event)]


def with_aside(example: Example, aside: str, position: int) -> Example:
    events, labels = example.events, example.labels
    return Example(
        (*events[:position], aside, *events[position:]), example.outcome, (*labels[:position], 0.0, *labels[position:])
    )


def varied(examples: Sequence[Example], seed: int) -> list[Example]:
    """Teach that nearness is not causation: insert other stories' events, and swap in other stories' outcomes."""
    generator = random.Random(seed)
    pool = asides(examples)
    result = []
    for example in examples:
        draw = generator.random()
        if pool and draw < _WITHOUT_CAUSE:
            example = Example(example.events, generator.choice(pool), (0.0,) * len(example.labels))
        elif pool and draw < _WITHOUT_CAUSE + _WITH_ASIDES:
            for _ in range(generator.choice([1, 1, 1, 2, 3])):
                length = len(example.events)
                position = length if generator.random() < 0.5 else generator.randrange(length)
                example = with_aside(example, generator.choice(pool), position)
        result.append(example)
    return result
