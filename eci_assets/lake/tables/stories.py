"""The input, and what went wrong with it."""

from eci_assets.lake.table import INTEGER, NUMBERS, STORY_ID, TEXT, Column, Table

STORIES = Table(
    "stories",
    "story or document",
    {
        "story_id": STORY_ID,
        "position": Column(INTEGER, "Its place among the stories that were read, from 0"),
        "text": Column(TEXT, "The text that offsets point into"),
        "labels": Column(NUMBERS, "How far each event before the outcome is labelled a cause, 0 to 1", nullable=True),
        "source": Column(TEXT, "Where it was read"),
        "columns": Column(TEXT, "The input's other columns, as a JSON object"),
        "story_key": Column(TEXT, "The hash of its content, under which its results are stored"),
    },
    key=("story_id",),
)

EVENTS = Table(
    "events",
    "event",
    {
        "event_idx": Column(INTEGER, "Its place in the story, from 0"),
        "text": Column(TEXT, "The event, verbatim"),
        "start_char": Column(INTEGER, "Where it starts in `stories.text`"),
        "end_char": Column(INTEGER, "Where it ends, exclusive"),
    },
    key=("event_idx",),
    by_story=True,
)

OUTCOMES = Table(
    "outcomes",
    "outcome to explain",
    {
        "effect_idx": Column(INTEGER, "The event; one past the last event for a sentence that is not in the story"),
        "text": Column(TEXT, "The outcome"),
        "first_cause_idx": Column(INTEGER, "The events from this one up to the outcome are its candidate causes"),
        "chosen_by": Column(TEXT, "How it was chosen", one_of=("auto", "last", "all", "index", "sentence")),
    },
    key=("effect_idx",),
    by_story=True,
)

FAILURES = Table(
    "failures",
    "story and stage that failed",
    {
        "story_id": STORY_ID,
        "stage": Column(TEXT, "The table that was being made, or `read`"),
        "message": Column(TEXT, "The cause"),
    },
    key=(),
)
