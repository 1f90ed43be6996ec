"""Stated relations as character spans, and the tags that the Causal News Corpus writes them with."""

import re
from collections.abc import Sequence
from typing import NamedTuple

Span = tuple[int, int]

TAG = re.compile(r"<(/?)(ARG[01]|SIG\d)>")


class Relation(NamedTuple):
    cause: Span
    effect: Span
    # A signal can come in pieces ("so ... that"). The extractor finds one.
    signals: tuple[Span, ...] = ()


class Example(NamedTuple):
    """A labelled sentence. A causal one has no relations if its source marks no spans."""

    text: str
    is_causal: bool
    relations: tuple[Relation, ...] = ()
    source: str = ""
    # Sentences of one document stay on one side of a split.
    document: str = ""


def untag(tagged: str) -> tuple[str, Relation | None]:
    """The plain sentence and its relation. Raises ValueError if the tags do not make one."""
    bounds: dict[str, list[int]] = {}
    removed = 0
    for tag in TAG.finditer(tagged):
        seen = bounds.setdefault(tag[2], [])
        if len(seen) != len(tag[1]):
            raise ValueError(f"{tag[0]} is out of place")
        seen.append(tag.start() - removed)
        removed += len(tag[0])
    text = TAG.sub("", tagged)
    if not bounds:
        return text, None
    for name in ("ARG0", "ARG1", *bounds):
        if len(bounds.get(name, ())) != 2 or not text[slice(*bounds[name])].strip():
            raise ValueError(f"no words stand between <{name}> and </{name}>")
    spans = {name: (start, end) for name, (start, end) in bounds.items()}
    cause, effect = spans.pop("ARG0"), spans.pop("ARG1")
    if overlap(cause, effect):
        raise ValueError("the cause and the effect overlap")
    return text, Relation(cause, effect, tuple(sorted(spans.values())))


def tagged_example(copies: Sequence[str], source: str, document: str) -> Example:
    """From one copy of the sentence for each relation, or a single copy with no tags."""
    texts, found = zip(*map(untag, copies), strict=True)
    if len(set(texts)) > 1:
        raise ValueError("the copies of the sentence differ")
    relations = tuple(relation for relation in found if relation)
    return Example(texts[0], bool(relations), relations, source, document)


def overlap(one: Span, other: Span) -> int:
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))
