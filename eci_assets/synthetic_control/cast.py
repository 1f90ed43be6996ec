"""Finds who is named in a text, from a list of first names and from how each word is used."""

import re
from collections.abc import Iterator, Set
from functools import cached_property
from importlib.resources import files
from itertools import pairwise

from eci_assets.synthetic_control.words import blank_separators

WORD_LISTS = (files(__package__) / "names.txt").read_text("utf-8")
_LISTS = {heading: frozenset(entries.split()) for heading, entries in re.findall(r"\[(.+)]\n([^[]*)", WORD_LISTS)}
DETERMINERS, RELATIONS, _VERBS = _LISTS["determiner"], _LISTS["relation"] | _LISTS["pet"], _LISTS["verb"]
_NOUNS = {"boy": "a boy", "girl": "a girl", "either": ""}
_NAMES = {name: noun for kind, noun in _NOUNS.items() for name in _LISTS[kind]}
# Names that are also ordinary words, months or places.
_WORD_NAMES = {name: noun for kind, noun in _NOUNS.items() for name in _LISTS[f"{kind} or word"]}
TITLES = {
    **dict.fromkeys(["mr", "mister", "sir"], "a man"),
    **dict.fromkeys(["mrs", "ms", "miss", "madam"], "a woman"),
    **dict.fromkeys(["dr", "doctor"], "a doctor"),
    **dict.fromkeys(["prof", "professor"], "a professor"),
    **dict.fromkeys(["aunt", "auntie"], "an aunt"),
    **{title: f"an {title}" for title in ["uncle", "officer"]},
    **{
        title: f"a {title}"
        for title in ["captain", "coach", "grandma", "grandpa", "king", "prince", "princess", "queen"]
    },
}
_ABBREVIATIONS = frozenset(["mr", "mrs", "ms", "dr", "prof", "st", "mt", "ft"])
_NEVER_NAMES = frozenset(word.title() for word in _LISTS["opener"] | TITLES.keys() | _ABBREVIATIONS)
_PLACE_PREFIXES = frozenset(map(str.title, _LISTS["place prefix"]))
_PLACE_SUFFIXES = frozenset(map(str.title, _LISTS["place suffix"]))
_LOWER_CASE_NAMES = frozenset(_NAMES)
_BEFORE_OBJECTS = frozenset(["with", "for", "told", "asked", "gave", "named", "said"])
_BEFORE_PLACES = DETERMINERS | _LISTS["place prefix"] | {"in", "at", "on", "of", "to", "from", "near", "last", "next"}
_BEFORE_PLACES |= {"christmas", "s", "years"}  # Eve
_SUBJECTS = frozenset(["i", "you", "we", "he", "she", "they", "it"])
_CONTEXT = 80
_INTRODUCTION = re.compile(r"\b(?:[Aa]n?|[Hh]is|[Hh]er|[Tt]he|[Mm]y|[Tt]heir) (?:[a-z]+,? ){0,3}?([a-z]+),? named $")
_NOT_NOUNS = _SUBJECTS | {"was", "is", "were", "are", "be", "been", "and", "one"}


class Mention:
    """A word that may be a name, and its neighbours in the same phrase (empty across punctuation)."""

    __slots__ = ("after", "before", "end", "start", "word")

    def __init__(self, text: str, blanked: str, word: str, start: int) -> None:
        self.word, self.start = word, start
        self.end = end = start + len(word)
        # `blanked` has one more space at each end than the text, so its offsets are one higher.
        self.before = self.after = ""
        if start > 1 and text[start - 1] == " ":
            if text[start - 2] != ".":
                self.before = blanked[blanked.rfind(" ", 0, start) + 1 : start]
            elif (short := blanked[blanked.rfind(" ", 0, start - 1) + 1 : start - 1]).lower() in _ABBREVIATIONS:
                self.before = short
        gap = text[end : end + 1]
        if gap == " ":
            self.after = blanked[end + 2 : blanked.find(" ", end + 2)]
        elif gap in ("'", "’"):
            self.after = "'" + blanked[end + 2 : blanked.find(" ", end + 2)]

    @property
    def title(self) -> str | None:
        """What the title before the word stands for. In lower case, "miss" and "coach" are ordinary words."""
        before = self.before.lower()
        return TITLES.get(before) if before != self.before or before in _ABBREVIATIONS else None

    @property
    def acts(self) -> bool:
        return self.after in _VERBS or self.after == "'s" or (self.after.endswith("ed") and len(self.after) > 4)

    @property
    def has_surname(self) -> bool:
        return self.after.istitle() and self.after.isalpha() and self.after not in _NEVER_NAMES and len(self.after) > 1


class Cast:
    """The names in a text, each with what stands in for it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._blanked = f" {blank_separators(text)} "
        self._words = self._blanked.split()
        self._vocabulary = vocabulary = set(self._words)
        suspects = set(filter(str.istitle, vocabulary)) - _NEVER_NAMES
        suspects |= vocabulary & _LOWER_CASE_NAMES
        suspects |= vocabulary.intersection([word.lower() for word in suspects])
        self._stand_ins: dict[str, str] = {}
        self._pronoun_noun = self._noun_from_pronouns()
        self._suspects = list(self._mentions(suspects))
        for mention in self._suspects:
            if mention.before == "named" or mention.word.lower() not in self._stand_ins:
                self._learn(mention)

    def names(self) -> Iterator[tuple[Mention, str]]:
        """Every use of a name as a name, in order, with its stand-in."""
        for mention in self._suspects:
            name = mention.word.lower()
            if name in self._stand_ins and self._is_used_as_name(mention, name):
                yield mention, self._stand_ins[name]

    def _mentions(self, suspects: Set[str]) -> Iterator[Mention]:
        """Leaves out parts of places, as in "San Diego" and "Logan Airport"."""
        start = -1
        for word in filter(suspects.__contains__, self._words):
            start = self._blanked.find(f" {word} ", start + 1)
            mention = Mention(self._text, self._blanked, word, start)
            if mention.before not in _PLACE_PREFIXES and mention.after not in _PLACE_SUFFIXES:
                yield mention

    def _learn(self, mention: Mention) -> None:
        name = mention.word.lower()
        if len(name) < 2 or not name.isalpha() or (name == mention.word and name not in _NAMES):
            return
        stand_in = mention.title or self._introduced_as(mention)
        if not stand_in and (name in _NAMES or self._shows_a_name(mention, name)):
            stand_in = _NAMES.get(name) or _WORD_NAMES.get(name) or self._pronoun_noun or "a person"
        if stand_in:
            self._stand_ins[name] = stand_in
            if mention.has_surname:
                self._stand_ins.setdefault(mention.after.lower(), stand_in)

    def _introduced_as(self, mention: Mention) -> str | None:
        """What "a little otter named Ollie" says that Ollie is."""
        if mention.before in _LISTS["pet"]:
            return f"a {mention.before}"
        if mention.before != "named":
            return None
        found = _INTRODUCTION.search(self._text, max(0, mention.start - _CONTEXT), mention.start)
        if not found or (noun := found[1]) in _NOT_NOUNS or (noun.endswith("s") and not noun.endswith(("ss", "us"))):
            return None
        return f"an {noun}" if noun[0] in "aeio" else f"a {noun}"

    def _shows_a_name(self, mention: Mention, name: str) -> bool:
        """Whether this use of a capitalised word, which is not plainly a name, shows it to be one."""
        before = mention.before.lower()
        if before == "named" or before in RELATIONS:
            return True
        if name in _WORD_NAMES:
            if not before:
                return mention.acts or mention.has_surname or mention.after == "and"
            return before not in _BEFORE_PLACES or (before in ("to", "at", "of") and mention.after == "'s")
        if not mention.acts or before in _BEFORE_PLACES or name.endswith(("ing", "tion", "ment", "s")):
            return False
        if mention.before.istitle() and mention.before not in _NEVER_NAMES:
            return False
        # An unlisted word that acts is a name if the text speaks of a he or a she, and never of "the" word.
        return self._pronoun_noun is not None and not (name in self._vocabulary and name in self._common_nouns)

    def _is_used_as_name(self, mention: Mention, name: str) -> bool:
        """Tells "then bill paid" from "paid the bill", and "Will ran" from "Will you run?"."""
        if mention.word != name:
            return name in _NAMES or bool(mention.before) or mention.after.lower() not in _SUBJECTS
        before = mention.before.lower()
        if name in _NAMES:
            return before not in DETERMINERS or before == "her"
        if before in DETERMINERS or before in _SUBJECTS:
            return False
        if name not in _WORD_NAMES:
            return name not in self._common_nouns
        return mention.acts or before in _BEFORE_OBJECTS or before in RELATIONS

    @cached_property
    def _common_nouns(self) -> set[str]:
        return {word for before, word in pairwise(self._words) if before.lower() in DETERMINERS}

    def _noun_from_pronouns(self) -> str | None:
        male = not self._vocabulary.isdisjoint(("he", "He", "his", "His", "him"))
        female = not self._vocabulary.isdisjoint(("she", "She", "her", "Her"))
        return "a person" if male and female else "a boy" if male else "a girl" if female else None
