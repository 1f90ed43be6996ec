"""Replaces people's names with what they are ("Timmy" with "a boy"), so that stories match by what happens in them."""

import re
from collections.abc import Iterator, Sequence

from eci_assets.synthetic_control.cast import DETERMINERS, RELATIONS, TITLES, Cast, Mention

# Stands between events while they are read as one text. No rule reaches across it.
_EVENT_BREAK = "\x1e"
_CONTEXT = 40
# Words that say no more once the name is gone: "a boy named Tim" is "a boy".
_NAMING = re.compile(r"(?<=[a-z])(?<! was)(?<! is)(?<! were)(?<!\b[Tt]hey)(?<!\b[Ss]he)(?<!\b[HhWw]e),? named $")
_CALLING = re.compile(r"\b[Aa]n? (?:[a-z]+ ){0,2}[a-z]+(?<! was)(?<! is)( called )$")
_SENTENCE_START = re.compile(r"(?:^|[.!?\n\x1e][\"'”’]?)\s*[\"'“‘(]?$|[\"“]$")
_APPOSITIONS = tuple(f" {relation}, " for relation in RELATIONS)
_SIZES = frozenset(["little", "big", "old", "young", "poor"])
_TELLING_WORDS = DETERMINERS | RELATIONS | _SIZES | TITLES.keys() | {"named", "called", "is", "was"}


def anonymize(text: str) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, replacement in _edits(text):
        pieces += (text[done:start], replacement)
        done = end
    return "".join(pieces) + text[done:]


def anonymize_events(events: Sequence[str]) -> list[str]:
    """Anonymize a story event by event. A name that is known from one event is known in all."""
    text = _EVENT_BREAK.join(event.replace(_EVENT_BREAK, " ") for event in events)
    return anonymize(text).split(_EVENT_BREAK) if events else []


def _edits(text: str) -> Iterator[tuple[int, int, str]]:
    done, named_several = 0, False
    for mention, stand_in in Cast(text).names():
        if mention.start < done:
            continue
        end = mention.end + (len(mention.after) + 1 if mention.has_surname else 0)
        # In "two friends named Tim and Sue", the second name goes with the first.
        if named_several and text[done : mention.start] == " and ":
            start, replacement = done, ""
        else:
            start, replacement = _rewrite(text, mention, stand_in, done)
        if not replacement and text.startswith(",", start) and text.startswith(",", end):
            end += 1
        named_several = not replacement and mention.before == "named" and text.endswith("s", 0, start)
        opens_phrase = replacement and (start < mention.start or not mention.before)
        if opens_phrase and _SENTENCE_START.search(text, max(0, start - 5), start):
            replacement = replacement.capitalize()
        yield start, end, replacement
        done = end


def _rewrite(text: str, mention: Mention, stand_in: str, done: int) -> tuple[int, str]:
    """Where the words to replace begin, at `done` or later, and what replaces them."""
    start, before = mention.start, mention.before.lower()
    if before and before not in _TELLING_WORDS:
        return start, stand_in
    earliest = max(done, start - _CONTEXT)
    if not before:
        if text.startswith((",", ".", "!"), mention.end) and text.endswith(_APPOSITIONS, earliest, start):
            return start - len(", "), ""
        return start, stand_in
    if before == "named" and (naming := _NAMING.search(text, earliest, start)):
        return naming.start(), ""
    if before == "called" and (calling := _CALLING.search(text, earliest, start)):
        return calling.start(1), ""
    if before in ("is", "was") and text.endswith((" name is ", " name was "), 0, start):
        return start, f"that of {stand_in}"
    previous = text.rfind(mention.before, earliest, start)
    if previous < 0:
        return start, stand_in
    noun = stand_in.partition(" ")[2]
    if before in RELATIONS and before == mention.before:
        return start - 1, ""
    if before == "named" and not text.endswith(("was ", "is ", "were "), 0, previous):
        return start, stand_in
    if mention.title or before in _SIZES or before == "named":
        if before in _SIZES:
            noun = f"{before} {noun}"
            stand_in = f"an {noun}" if before == "old" else f"a {noun}"
        start, before = previous, text[earliest:previous].removesuffix(" ").rpartition(" ")[2].lower()
    # "Her" is as often an object: "he told her Tim had left".
    return start, noun if before in DETERMINERS and (start == previous or before not in ("her", "this")) else stand_in
