"""Which files a path stands for, and their lines."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eci_assets.errors import EciError, StoryError
from eci_assets.lake import LOCK
from eci_assets.readers import limits

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet"})
DOCUMENT_SUFFIXES = frozenset({".txt", ".md", ".markdown", ".pdf", ".docx"})
# In a folder these are listed as unreadable, where pictures and the like are passed over.
_CONVERTIBLE_SUFFIXES = frozenset({".doc", ".odt", ".rtf", ".xls", ".xlsm", ".ods", ".htm", ".html", ".rst"})
FORMATS = "CSV, TSV, XLSX, JSON, JSON Lines, Parquet, text (.txt), Markdown, PDF or DOCX"

_SURROGATE = re.compile("[\ud800-\udfff]")


def input_files(path: Path | str) -> list[Path]:
    """The file itself, or a folder's readable files at any depth, without lakes, hidden files and lock files."""
    path = Path(path)
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise EciError(f"{path} is not a file or a folder. Check the path.")
    suffixes = TABLE_SUFFIXES | DOCUMENT_SUFFIXES | _CONVERTIBLE_SUFFIXES
    lakes = {lock.parent for lock in path.rglob(LOCK)} - {path}
    files = sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in suffixes
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts)
        and lakes.isdisjoint(file.parents)
        and file.is_file()
    )
    if not files:
        raise EciError(f"{path} holds no file to read. Give a folder with {FORMATS} files.")
    return files


def text_lines(file: Path) -> Iterator[str]:
    """Bytes that are not UTF-8 pass through as surrogates, so that `require_unicode` fails only their own row."""
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        while line := stream.readline(limits.ROW_CHARACTERS + 1):
            limits.refuse_over(len(line), limits.ROW_CHARACTERS, "characters in a line")
            yield line


def require_unicode(text: str) -> None:
    if not text.isascii() and _SURROGATE.search(text):
        raise StoryError("it is not valid UTF-8 text. Save the file as UTF-8 (in Excel, 'CSV UTF-8').")
    if "\0" in text:
        raise StoryError("it holds a NUL character. Remove it, or if the file is UTF-16, save it as UTF-8.")


def printable(text: str) -> str:
    """For names and messages, which must reach the lake even when they are not UTF-8."""
    return text.encode(errors="replace").decode()


def checked_members(file: Path) -> list[zipfile.ZipInfo]:
    """The parts of an XLSX or DOCX file. zipfile never unpacks more than the sizes that are checked here."""
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    limits.refuse_over(sum(member.file_size for member in members), limits.UNPACKED_BYTES, "bytes when unpacked")
    for member in members:
        if member.file_size > 2 * limits.MEGABYTE:
            ratio = member.file_size // max(member.compress_size, 1)
            limits.refuse_over(ratio, limits.PACKING_RATIO, "times its packed size when unpacked", "Save a new copy.")
    return members


@contextmanager
def parsing(file: Path) -> Iterator[None]:
    """Parsers raise almost any type of error on a damaged file."""
    try:
        yield
    except (StoryError, EciError):
        raise
    except MemoryError as error:
        raise StoryError("it does not fit in memory. Split it into smaller parts.") from error
    except PermissionError as error:
        raise StoryError("it may not be read. Check its permissions.") from error
    except Exception as error:
        raise StoryError(
            f"it cannot be read as {file.suffix[1:].upper()} ({str(error)[:200] or type(error).__name__}). "
            "If it is damaged, has a password or is of another format, save a new copy."
        ) from error
