"""The text of a PDF, without its page furniture."""

from pathlib import Path

from eci_assets.errors import StoryError
from eci_assets.readers.blocks import Document
from eci_assets.readers.plain_text import plain_document


def pdf_document(file: Path) -> Document:
    import pypdfium2

    text = "\n".join(page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(file))
    if not text.strip():
        raise StoryError("it has no text, so it is probably a scan. Run it through OCR first.")
    return plain_document(text.replace("\r", ""))
