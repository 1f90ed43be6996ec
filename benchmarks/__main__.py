"""`python -m benchmarks [NAME ...]` prints each benchmark's rows as Markdown."""

import importlib
import sys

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
        for row in importlib.import_module(f"benchmarks.{name}").measure():
            figures = (f"{row.ours:.3g} {row.unit}", f"{row.theirs:.3g} {row.unit}", f"{row.theirs / row.ours:.3g}x")
            print(f"| {' | '.join((row.work, row.against, *figures, row.note))} |", flush=True)
