"""Measures the report on generated lakes: `python -m eci_assets_tests.report.scale FOLDER DOCUMENTS`."""

import random
import shutil
import sys
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from eci_assets.example import CORPUS
from eci_assets.models.vectors import unit
from eci_assets.report.snapshot import Snapshot, now
from eci_assets.synthetic_control.words import words
from eci_assets_tests.report.lakes import Rows


class TopicEmbedder:
    """Leaves the model's own time out: 500 topics, with noise."""

    random = np.random.default_rng(0)
    topics = random.standard_normal((500, 384), np.float32)

    def embed(self, texts):
        noise = self.random.standard_normal((len(texts), 384), np.float32)
        return unit(self.topics[self.random.integers(500, size=len(texts))] + 0.9 * noise)


def generate(folder, documents):
    """Seven sentences of 18 words: five candidates with five twins each, two inferred causes and one claim."""
    chance = random.Random(0)
    vocabulary = words(CORPUS.read_text(encoding="utf-8"))

    def sentence():
        return " ".join(chance.choices(vocabulary, k=18)).capitalize() + "."

    rows = Rows(lambda: [(chance.random(), sentence(), sentence(), sentence()) for _ in range(5)])
    for number in range(documents):
        events = [sentence() for _ in range(7)]
        probabilities = [chance.uniform(*span) for span in [(0.01, 0.5)] * 3 + [(0.5, 0.99)] * 2]
        rows.document(str(number), events).explained(probabilities, [chance.uniform(-1, 1) for _ in range(5)])
        rows.claim(5, cause=events[5][:30], effect=events[5][35:])
    return rows.publish(folder)


def timed(name, work, clock=time.process_time):
    started = clock()
    result = work()
    print(f"{name}: {clock() - started:.2f} s", flush=True)
    return result


def browse(path, documents):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(0)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        def open_last():
            page.evaluate(f"location.hash = 'document/{documents - 1}'")
            page.wait_for_selector(".evidence")

        timed("load", lambda: page.goto(path.as_uri()), busy)
        timed("search", lambda: page.get_by_role("searchbox").fill("the a"), busy)
        timed("sort by text", lambda: page.get_by_role("button", name="Likeliest cause").click(), busy)
        timed("open a document", open_last, busy)


if __name__ == "__main__":
    folder, documents = Path(sys.argv[1]), int(sys.argv[2])
    snapshot = Snapshot(generate(folder, documents))
    groups = timed("group", lambda: snapshot.group_causes(TopicEmbedder()))
    timed("write", lambda: snapshot.write_page(groups, now()))
    print(f"{len(groups)} groups, a page of {snapshot.page.stat().st_size / 1e6:.1f} MB")
    browse(snapshot.page, documents)
