"""What is too large to read. docs/input.md states each of these."""

from eci_assets.errors import StoryError

MEGABYTE = 1_000_000

TEXT_CHARACTERS = 1_000_000
EVENTS = 5_000
EVENT_CHARACTERS = 10_000
MARKDOWN_LINES_AND_LINKS = 50_000
ROW_CHARACTERS = 5_000_000
COLUMNS = 2_000
SHEET_ROWS = 1_048_576
NESTING = 50
STORY_TABLE_BYTES = 1_000 * MEGABYTE
JSON_BYTES = 50 * MEGABYTE
DOCUMENT_BYTES = 100 * MEGABYTE
PDF_PAGES = 1_000
PDF_MEMORY_BYTES = 1_000 * MEGABYTE
PDF_SECONDS = 60
DOCX_XML_BYTES = 20 * MEGABYTE
UNPACKED_BYTES = 300 * MEGABYTE
PACKING_RATIO = 200


def refuse_over(amount: int, limit: int, unit: str, fix: str = "Split it into smaller parts.") -> None:
    if amount > limit:
        raise StoryError(f"it is over the limit of {limit:,} {unit}. {fix}")
