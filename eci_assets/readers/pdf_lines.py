"""Prints a PDF's lines as JSON. It runs as a process of its own, since PDFium aborts when memory runs out."""

import ctypes
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from eci_assets.errors import StoryError
from eci_assets.readers import limits
from eci_assets.readers.files import parsing


class Line(NamedTuple):
    page: int
    text: str
    size: float
    baseline: float  # In points from the foot of the page.
    margin: float  # The distance to the nearer of its head and foot, as a share of its height.
    monospaced: bool


def _lines(file: str) -> Iterator[Line]:
    import pypdfium2

    document = pypdfium2.PdfDocument(file)
    limits.refuse_over(len(document), limits.PDF_PAGES, "pages")
    characters = 0
    for number, page in enumerate(document):
        text_page = page.get_textpage()
        characters += text_page.count_chars()
        limits.refuse_over(characters, limits.TEXT_CHARACTERS, "characters")
        # One character for each index, which the library's own text does not promise.
        codes = (pypdfium2.raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars()))
        for match in re.finditer(r"\S(?:[^\r\n]*\S)?", "".join(map(chr, codes))):
            ends = [_look(text_page, index) for index in (match.start(), sum(match.span()) // 2, match.end() - 1)]
            sizes, baselines, monospaced = zip(*ends, strict=True)
            height = baselines[0] / page.get_height()
            yield Line(
                number, _readable(match[0]), sorted(sizes)[1], baselines[0], min(height, 1 - height), all(monospaced)
            )
        page.close()


def _look(text_page: Any, index: int) -> tuple[float, float, bool]:
    from pypdfium2 import raw

    # The spaces that PDFium adds between words have no font.
    index -= raw.FPDFText_GetUnicode(text_page, index) == ord(" ")
    matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(200)
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    raw.FPDFText_GetFontInfo(text_page, index, font, len(font), None)
    size = raw.FPDFText_GetFontSize(text_page, index) * abs(complex(matrix.c, matrix.d))
    return round(size, 1), y.value, re.search(rb"(?i)mono|courier|consolas|menlo", font.value) is not None


def _readable(text: str) -> str:
    """Joins surrogate pairs, and drops PDFium's mark for a hyphen at the end of a line."""
    return re.sub("[\0\x02\ufffe]", "", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        current, highest = resource.getrlimit(resource.RLIMIT_AS)
        if current == resource.RLIM_INFINITY or current > limits.PDF_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_AS, (limits.PDF_MEMORY_BYTES, highest))


if __name__ == "__main__":
    _cap_memory()
    try:
        with parsing(Path(sys.argv[1])):
            print(json.dumps({"lines": list(_lines(sys.argv[1]))}))
    except StoryError as error:
        print(json.dumps({"problem": str(error)}))
