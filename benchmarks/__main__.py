"""`python -m benchmarks [NAME ...]` prints each benchmark's rows as Markdown."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.harness import rows_of

NAMES = (
    "embedding",
    "models",
    "retrieval",
    "extraction",
    "hosted",
    "commands",
    "plain",
    "cold_run",
    "long_document",
    "report_page",
    "scaling",
    "corpus_scale",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        raise SystemExit(f"No benchmark is named {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
    print("| Work | Against | eci | The other | Ratio | Note |\n|---|---|---|---|---|---|", flush=True)
    for name in sys.argv[1:] or NAMES:
        # Each in a process of its own, since a command inherits its parent's peak memory.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows = pool.submit(rows_of, name).result()
        for row in rows:
            figures = (f"{row.ours:.3g} {row.unit}", f"{row.theirs:.3g} {row.unit}", f"{row.theirs / row.ours:.3g}x")
            print(f"| {' | '.join((row.work, row.against, *figures, row.note))} |", flush=True)
