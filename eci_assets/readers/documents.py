"""Files that are one story each."""

from pathlib import Path

from eci_assets.errors import StoryError
from eci_assets.readers import limits
from eci_assets.readers.blocks import TIMESTAMP, Document, document_of, is_label
from eci_assets.readers.columns import names_text
from eci_assets.readers.files import DOCUMENT_SUFFIXES, FORMATS, require_unicode
from eci_assets.readers.plain_text import plain_document


def read_document(file: Path) -> Document:
    suffix = file.suffix.lower()
    if suffix not in DOCUMENT_SUFFIXES:
        raise StoryError(f"files named *{suffix} are not read. Save it as {FORMATS}.")
    limits.refuse_over(file.stat().st_size, limits.DOCUMENT_BYTES, "bytes")
    if suffix == ".pdf":
        from eci_assets.readers.pdf import pdf_passages

        return document_of(pdf_passages(file))
    if suffix == ".docx":
        from eci_assets.readers.word import word_passages

        return document_of(word_passages(file))
    with file.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        source = stream.read(limits.TEXT_CHARACTERS + 1)
    limits.refuse_over(len(source), limits.TEXT_CHARACTERS, "characters")
    require_unicode(source)
    if suffix == ".txt":
        _refuse_table(source)
        return plain_document(source)
    from eci_assets.readers.markdown import markdown_passages

    return document_of(markdown_passages(source))


def _refuse_table(source: str) -> None:
    """Excel names a tab-separated file .txt. A table of times is a timeline, and so one story."""
    header, _, rest = source.lstrip("\n").partition("\n")
    names, first = header.split("\t"), rest.lstrip("\n").partition("\n")[0]
    is_header = sum(map(bool, names)) > 1 and all(map(is_label, names)) and any(map(names_text, names))
    if is_header and first.count("\t") == len(names) - 1 and not TIMESTAMP.match(first):
        raise StoryError("it looks like a table with tabs. Name it .tsv for a story in each row, or .md for one story.")


def require_events(document: Document) -> None:
    if not document.spans:
        found = "no sentences outside headings, code and checklists" if document.text.strip() else "no text"
        raise StoryError(f"it has {found}, so no events. Write what happened as sentences or a timeline.")
