"""The texts that donors are drawn from, streamed."""

from collections.abc import Callable, Iterator
from pathlib import Path

from eci_assets.errors import EciError, StoryError
from eci_assets.readers.columns import row_text
from eci_assets.readers.documents import read_document, require_events
from eci_assets.readers.files import input_files, parsing, printable
from eci_assets.readers.tables import is_table, read_tables
from eci_assets.story import Failure

__all__ = ["input_files", "read_corpus"]


def read_corpus(
    path: Path | str, *, text_column: str | None = None, on_failure: Callable[[Failure], None] | None = None
) -> Iterator[str]:
    """Bad rows, and bad files in a folder, go to `on_failure`. A missing corpus raises now, an empty one at its end."""
    path = Path(path)
    if not path.exists():
        raise EciError(f"The corpus {path} does not exist. Check the path, or get one with `eci fetch tinystories`.")
    return _texts(path, input_files(path), text_column, on_failure)


def _texts(
    path: Path, files: list[Path], text_column: str | None, on_failure: Callable[[Failure], None] | None
) -> Iterator[str]:
    empty = True
    first_failure = ""
    for file in files:
        for result in _read_file(path, file, text_column):
            if isinstance(result, str):
                empty = False
                yield result
                continue
            first_failure = first_failure or result.message
            if on_failure:
                on_failure(result)
    if empty:
        raise EciError(f"The corpus {path} is empty: it has no text that can be read. {first_failure}")


def _read_file(path: Path, file: Path, text_column: str | None) -> Iterator[str | Failure]:
    name = file.relative_to(path).as_posix() if file != path else file.name
    try:
        with parsing(file):
            if is_table(file):
                yield from _table_texts(file, name, text_column)
            else:
                document = read_document(file)
                require_events(document)
                # Blank lines keep timeline entries apart, which often lack a full stop.
                yield "\n\n".join(document.text[start:end] for start, end in document.spans)
    except StoryError as error:
        reason = StoryError(str(error).replace("--text-column", "--corpus-text-column"))
        if file == path:
            raise EciError(f"The corpus {path}: {reason}") from error
        yield _failure(name, reason)


def _table_texts(file: Path, name: str, text_column: str | None) -> Iterator[str | Failure]:
    for table in read_tables(file, text_column):
        for row in table.rows:
            try:
                _, value = row_text(row, table.text_columns)
            except StoryError as error:
                yield _failure(f"{name}, {row.place}", error)
            else:
                yield value if isinstance(value, str) else " ".join(value)


def _failure(source: str, error: StoryError) -> Failure:
    return Failure(printable(f"corpus: {source}"), "read", printable(f"{source}: {error}"))
