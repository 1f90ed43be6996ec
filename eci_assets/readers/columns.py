"""Finds the columns that hold a table's texts and ids."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from eci_assets.errors import StoryError
from eci_assets.readers import limits
from eci_assets.readers.files import require_unicode
from eci_assets.readers.rows import Row, cell_text, unpack_list

STORY_NAMES = ("story", "sentences", "events", "text")
_TEXT_WORDS = frozenset({*STORY_NAMES, "narrative", "abstract", "description", "body", "content", "sentence"})
_ID_NAMES = ("story id", "id", "summary nr", "acn", "uuid", "index")
_ID_ENDING = re.compile(r"(?:^| )(?:id|nr|no|number|key|ref)$")
_TWIN_NUMBER = re.compile(r" \(\d+\)$")
_ID_SUBJECTS = ("incident", "accident", "report", "case", "doc", "document", "record", "event", "ticket", "article")


class NoTextColumnError(StoryError):
    """The table may be a sheet of notes beside the one that matters."""


def plain_name(name: str) -> str:
    """`Story_ID`, `storyId` and ` story id ` are one name."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).casefold() or name


def names_text(name: str) -> bool:
    words = plain_name(name).split()
    return 0 < len(words) <= 3 and words[-1] in _TEXT_WORDS


def column_names(sample: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in sample for name in row.fields))


def find_column(names: Sequence[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if plain_name(name) == plain_name(wanted)), None)


def own_name(fields: Mapping[str, Any], wanted: str) -> str:
    """How this row spells a column's name. JSON rows may each spell it in their own way."""
    return wanted if wanted in fields else find_column(list(fields), wanted) or wanted


def field(fields: Mapping[str, Any], wanted: str) -> Any:
    """The value under a name that has a fixed meaning, or None. Of twin columns that disagree, neither is guessed."""
    filled = {name: value for name, value in fields.items() if fixed_name(name) == wanted and cell_text(value)}
    if len(set(map(cell_text, filled.values()))) > 1:
        raise StoryError(f"the columns {_listed(filled)} disagree. Remove or rename all but one.")
    return next(iter(filled.values()), None)


@lru_cache(maxsize=4096)  # Asked for every cell.
def fixed_name(name: str) -> str:
    """`Res Idx` and its twin `res_idx (2)` are both `res_idx`."""
    return plain_name(_TWIN_NUMBER.sub("", name)).replace(" ", "_")


def require_column(names: Sequence[str], wanted: str, flag: str) -> str:
    if (found := find_column(names, wanted)) is not None:
        return found
    closest = get_close_matches(wanted, names, n=12, cutoff=0)
    error = NoTextColumnError if flag == "--text-column" else StoryError
    raise error(f"it has no column {wanted!r}. Give {flag} one of its columns, such as {_listed(closest)}.")


def text_columns(sample: Sequence[Row], wanted: str | None) -> list[str]:
    """Where to look for a row's text, in order. JSON rows may differ in which of the usual names they use."""
    names = column_names(sample)
    if wanted is not None:
        return [require_column(names, wanted, "--text-column")]
    words: Counter[str] = Counter()
    filled: Counter[str] = Counter()
    for row in sample:
        for name, value in row.fields.items():
            if count := _word_count(value):
                words[name] += count
                filled[name] += 1
    prose = [name for name, count in words.most_common() if count >= 3 * filled[name]]
    if usual := [name for name in prose or words if plain_name(name) in STORY_NAMES]:
        # A list of events says more than the same text as prose.
        best = max(usual, key=lambda name: any(isinstance(row.fields.get(name), list) for row in sample))
        beside = column_names(row for row in sample if row.fields.get(best) is not None)
        return [best, *(name for name in STORY_NAMES if find_column(beside, name) is None)]
    if not prose and len(words) == 1:
        return list(words)
    if not prose:
        if binary := [name for name in names if any(isinstance(row.fields.get(name), bytes) for row in sample)]:
            raise StoryError(f"it holds bytes, not text, in {_listed(binary[:12])}. Save the text's column as strings.")
        raise NoTextColumnError(f"no column holds sentences. Name one with --text-column: {_listed(names[:30])}.")
    rivals = [name for name in prose if 2 * words[name] > words[prose[0]]]
    obvious = rivals if len(rivals) == 1 else [name for name in rivals if names_text(name)]
    if len(obvious) != 1:
        raise StoryError(f"several columns hold text: {_listed(prose[:12])}. Choose one with --text-column.")
    return obvious


def id_column(sample: Sequence[Row], wanted: str | None) -> str | None:
    names = column_names(sample)
    if wanted is not None:
        return require_column(names, wanted, "--id-column")
    for each in _ID_NAMES:
        if name := find_column(names, each):
            return name
    for name in names:
        plain = plain_name(name)
        if _ID_ENDING.search(plain) and (name == names[0] or plain.split()[0] in _ID_SUBJECTS):
            values = {cell_text(row.fields.get(name)) for row in sample}
            if len(values) > len(sample) / 2:
                return name
    return None


def row_text(row: Row, names: Sequence[str]) -> tuple[str, str | list[str]]:
    """The column that holds this row's text, and the text: prose, or a list of events."""
    if row.problem:
        raise StoryError(row.problem)
    for wanted in names:
        name = own_name(row.fields, wanted)
        value = row.fields.get(name)
        if value is None or value == "" or value == [] or (isinstance(value, str) and value.isspace()):
            continue
        if isinstance(value, str) and isinstance(unpacked := unpack_list(value), list):
            value = unpacked
        if not (isinstance(value, str) or (isinstance(value, list) and all(isinstance(each, str) for each in value))):
            raise StoryError(f"{name!r} must be text or a list of sentences, not {cell_text(value)[:60]!r}.")
        text = value if isinstance(value, str) else " ".join(value)
        limits.refuse_over(len(text), limits.TEXT_CHARACTERS, "characters")
        require_unicode(text)
        if text.strip():
            return name, value
    raise StoryError(f"{names[0]!r} is empty. Fill it in or remove the row.")


def _word_count(value: Any) -> int:
    if isinstance(value, list):
        return sum(_word_count(item) for item in value if isinstance(item, str))
    if not isinstance(value, str):
        return 0
    # Scripts written without spaces count by length, so that their rows are found and flagged as not English.
    return sum(1 if word.isascii() else 1 + len(word) // 6 for word in value[:5000].split() if word[0].isalpha())


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name[:60]) for name in names)
