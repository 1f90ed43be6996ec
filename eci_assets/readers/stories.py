"""Files, folders, records and texts as stories."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path
from typing import Any

from eci_assets.errors import EciError, StoryError
from eci_assets.readers import columns, limits
from eci_assets.readers.blocks import Document
from eci_assets.readers.documents import read_document, require_events
from eci_assets.readers.files import input_files, parsing, printable, require_unicode
from eci_assets.readers.language import require_english
from eci_assets.readers.plain_text import plain_document
from eci_assets.readers.questions import LABEL_FIELDS, question
from eci_assets.readers.records import record_row
from eci_assets.readers.rows import Row, cell_text
from eci_assets.readers.tables import Table, is_table, line_rows, read_tables, table_of
from eci_assets.story import Failure, Story

_FLOAT_ID = re.compile(r"\d+\.0+")


@dataclass
class Reading:
    stories: list[Story] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


@dataclass(frozen=True)
class _Options:
    text_column: str | None = None
    id_column: str | None = None
    outcome: str | int | None = None
    outcome_column: str | None = None
    one_sentence_per_row: bool = False


def read_stories(
    path: Path | str,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    outcome: str | int | None = None,
    outcome_column: str | None = None,
    limit: int | None = None,
    one_sentence_per_row: bool = False,
) -> Reading:
    """A bad row, or a bad file in a folder, is a failure. `limit` counts rows and documents, failed ones too."""
    options = _Options(text_column, id_column, outcome, outcome_column, one_sentence_per_row)
    return _collect(_read_path(Path(path), options), limit)


def stories_from_records(
    records: Iterable[Mapping[Any, Any]],
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    outcome: str | int | None = None,
    outcome_column: str | None = None,
    limit: int | None = None,
    one_sentence_per_row: bool = False,
) -> Reading:
    """As `read_stories`, for rows in memory such as `frame.to_dict("records")`."""
    options = _Options(text_column, id_column, outcome, outcome_column, one_sentence_per_row)
    rows = (record_row(f"row {number}", record) for number, record in enumerate(records))
    try:
        return _collect(_read_table(table_of(rows, text_column), "The table", map(str, count()), options), limit)
    except StoryError as error:
        raise EciError(f"The table: {error}") from error


def story_from_text(text: str, outcome: str | int | None = None) -> Story:
    try:
        require_unicode(text)
        return _story("0", plain_document(text), {}, is_list=False, asked=outcome)
    except StoryError as error:
        raise EciError(f"The text: {error}") from error


def _collect(results: Iterable[Story | Failure], limit: int | None) -> Reading:
    if limit is not None and limit < 1:
        raise EciError(f"The limit is {limit}. Give --limit a number from 1 up.")
    reading = Reading()
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    for result in islice(results, limit):
        original = unique = result.story_id
        while unique in taken:
            uses[original] += 1
            unique = f"{original}~{uses[original] + 1}"
        taken.add(unique)
        if isinstance(result, Story):
            reading.stories.append(replace(result, story_id=unique))
        else:
            reading.failures.append(replace(result, story_id=unique))
    return reading


def _read_path(path: Path, options: _Options) -> Iterator[Story | Failure]:
    in_folder = path.is_dir()
    files = input_files(path)
    if options.outcome_column is not None and not any(map(is_table, files)):
        raise EciError(f"{path} holds no table, so it has no column {options.outcome_column!r}. Use --outcome.")
    for file in files:
        name = printable(file.relative_to(path).as_posix() if in_folder else file.name)
        try:
            with parsing(file):
                yield from _read_file(file, name, f"{name}:" if in_folder else "", options)
        except StoryError as error:
            if not in_folder:
                raise EciError(f"{file}: {error}") from error
            yield Failure(name, "read", f"{name}: {error}")


def _read_file(file: Path, name: str, id_prefix: str, options: _Options) -> Iterator[Story | Failure]:
    row_ids = (f"{id_prefix}{number}" for number in count())
    if is_table(file):
        limits.refuse_over(file.stat().st_size, limits.STORY_TABLE_BYTES, "bytes")
        for table in read_tables(file, options.text_column):
            yield from _read_table(table, name, row_ids, options)
    elif options.one_sentence_per_row and file.suffix.lower() == ".txt":
        yield from _read_table(table_of(line_rows(file), None), name, row_ids, options)
    else:
        yield replace(_story(name, read_document(file), {}, is_list=False, asked=options.outcome), source=name)


def _read_table(table: Table, name: str, row_ids: Iterator[str], options: _Options) -> Iterator[Story | Failure]:
    id_column = columns.id_column(table.sample, options.id_column)
    if options.outcome_column is not None:
        names = columns.column_names(table.sample)
        options = replace(
            options, outcome_column=columns.require_column(names, options.outcome_column, "--outcome-column")
        )
    # pandas saves 17 as 17.0 when its column has a gap. Beside 17.1, it is an id of its own.
    float_ids = all(_FLOAT_ID.fullmatch(each) for row in table.sample if (each := _cell(row, id_column)))
    for row, row_id in zip(table.rows, row_ids, strict=False):
        own_id = _cell(row, id_column)
        if float_ids and _FLOAT_ID.fullmatch(own_id):
            own_id = own_id.partition(".")[0]
        story_id = printable(own_id) or row_id
        source = f"{name}, {row.place}"
        try:
            result: Story | Failure = replace(_row_story(story_id, row, table, options), source=source)
        except StoryError as error:
            result = Failure(story_id, "read", printable(f"{source}: {error}"))
        yield result


def _cell(row: Row, column: str | None) -> str:
    return cell_text(row.fields.get(columns.own_name(row.fields, column))) if column else ""


def _row_story(story_id: str, row: Row, table: Table, options: _Options) -> Story:
    text_column, value = columns.row_text(row, table.text_columns)
    carried = {
        name: cell_text(cell)
        for name, cell in row.fields.items()
        if name != text_column and columns.fixed_name(name) not in LABEL_FIELDS
    }
    require_unicode("".join([*carried, *carried.values()]))
    if isinstance(value, list):
        document = _joined(value)
    elif options.one_sentence_per_row:
        document = _joined([value])
    else:
        document = plain_document(value)
    own_outcome = _cell(row, options.outcome_column)
    story = _story(
        story_id, document, row.fields, is_list=isinstance(value, list), asked=own_outcome or options.outcome
    )
    return replace(story, columns=carried)


def _joined(events: list[str]) -> Document:
    limits.refuse_over(len(events), limits.EVENTS, "events")
    events = [event.strip() for event in events]
    if "" in events:
        raise StoryError(f"event {events.index('')} is empty. Fill it in, or remove it and correct the indices.")
    spans = []
    start = 0
    for event in events:
        spans.append((start, start + len(event)))
        start += len(event) + 1
    return Document(" ".join(events), spans)


def _story(
    story_id: str, document: Document, fields: Mapping[str, Any], *, is_list: bool, asked: str | int | None
) -> Story:
    require_events(document)
    longest = max(end - start for start, end in document.spans)
    limits.refuse_over(longest, limits.EVENT_CHARACTERS, "characters in a sentence", "Add full stops.")
    story = Story(story_id, document.text, tuple(document.spans))
    require_english(" ".join(story.events))
    outcome, labels = question(story.events, fields, is_list=is_list, asked=asked)
    return replace(story, outcome=outcome, labels=labels)
