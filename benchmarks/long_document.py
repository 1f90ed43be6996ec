"""Whether a document costs more than its length: real OSHA sentences in a row, with the small preset."""

import json
import tempfile
from pathlib import Path

from benchmarks.harness import Row, data_folder
from benchmarks.running import Cost, eci, query
from eci_assets.readers.stories import read_stories


def measure() -> list[Row]:
    short, long = _run(50), _run(500)
    return [
        Row("A document of 500 sentences", "one of 50, scaled up", long.cpu_seconds, 10 * short.cpu_seconds, "CPU s")
    ]


def _run(sentences: int) -> Cost:
    osha = data_folder() / "field" / "OSHA abstracts.csv"
    events = [event for story in read_stories(osha, limit=sentences).stories for event in story.events][:sentences]
    with tempfile.TemporaryDirectory() as scratch:
        story, lake = Path(scratch) / "story.jsonl", Path(scratch) / "lake"
        story.write_text(json.dumps({"story": events}), encoding="utf-8")
        cost = eci("run", story, "--corpus", osha, "--preset", "small", "--lake", lake)
        if query(lake, "SELECT count(*) FROM verdicts") != [(sentences - 1,)]:
            raise SystemExit("Some events got no verdict.")
    return cost
