"""What is found across documents, and the page that shows it."""

from eci_assets.lake.table import INTEGER, INTEGERS, TEXT, TEXTS, Column, Table

RECURRING_CAUSES = Table(
    "recurring_causes",
    "group of alike causes from two or more documents",
    {
        "group_idx": Column(INTEGER, "From 0, by `inferred_documents` and then by `documents`"),
        "label": Column(TEXT, "The representative quote without its date and its subject"),
        "quote": Column(TEXT, "The representative quote, verbatim"),
        "documents": Column(INTEGER, "How many documents it occurs in", between=(2, float("inf"))),
        "inferred_documents": Column(INTEGER, "In how many it is an inferred cause"),
        "stated_documents": Column(INTEGER, "In how many the author states it as a cause"),
        "story_ids": Column(TEXTS, "Each quote's story, the representative first. The other lists run parallel"),
        "kinds": Column(TEXTS, "Each quote's kind: `inferred` or `stated`"),
        "event_indices": Column(INTEGERS, "Each quote's event"),
        "start_chars": Column(INTEGERS, "Where each starts in `stories.text`"),
        "end_chars": Column(INTEGERS, "Where each ends, exclusive"),
    },
    key=("group_idx",),
)

REPORT = Table(
    "report",
    "report",
    {
        "path": Column(TEXT, "The page, relative to the lake"),
        "written_at": Column(TEXT, "When it was written, in ISO 8601"),
    },
    key=("path",),
)
