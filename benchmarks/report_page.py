"""The report at 1,000 and 10,000 generated documents: writing it, and using it in Chromium. Times are CPU seconds."""

import random
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.harness import Row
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


def timed(work, clock=time.process_time):
    started = clock()
    work()
    return clock() - started


def costs(documents):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        snapshot = Snapshot(generate(Path(folder), documents))
        writing = timed(lambda: snapshot.write_page(snapshot.group_causes(TopicEmbedder()), now()))
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy():
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        def open_last():
            page.evaluate(f"location.hash = 'document/{documents - 1}'")
            page.wait_for_selector(".evidence")

        return {
            "grouping and writing": writing,
            "loading": timed(lambda: page.goto(snapshot.page.as_uri()), busy),
            "searching": timed(lambda: page.get_by_role("searchbox").fill("the a"), busy),
            "sorting": timed(lambda: page.get_by_role("button", name="Likeliest cause").click(), busy),
            "opening a document": timed(open_last, busy),
        }


def measure() -> list[Row]:
    few, many = costs(1000), costs(10_000)
    return [Row(f"Report of 10,000 documents, {step}", "1,000, scaled up", many[step], 10 * few[step]) for step in few]
