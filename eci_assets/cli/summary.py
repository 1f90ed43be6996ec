"""What a run prints when it ends."""

import sys
from collections import Counter

from eci_assets.evaluation import metrics
from eci_assets.explanation import Explanation, explanations
from eci_assets.pipeline.claims import CAUSAL_CLAIMS
from eci_assets.pipeline.run import Run
from eci_assets.report.snapshot import PAGE
from eci_assets.terminal import one_line

SHOWN_STORIES = 15
SHOWN_OUTCOMES = 5
SHOWN_CLAIMS = 2
SHOWN_FAILURES = 20


def print_summary(run: Run) -> None:
    explained = explanations(run, run.stories)
    by_id = {story.story_id: story for story in run.stories}
    shown = explained[:SHOWN_STORIES]
    for explanation, claims in zip(shown, run.rows(CAUSAL_CLAIMS, [by_id[one.story_id] for one in shown]), strict=True):
        print(f"Story {one_line(explanation.story_id)}")
        outcomes = [
            one for one in explanation.outcomes if one.chosen_by != "all" or any(c.is_cause for c in one.candidates)
        ]
        for outcome in outcomes[:SHOWN_OUTCOMES]:
            print(*(f"  {line}" for line in outcome.lines(causes_only=True)), sep="\n")
        if not outcomes:
            print("  No event is a likely cause of another.")
        if len(outcomes) > SHOWN_OUTCOMES:
            print(f"  ... and {len(outcomes) - SHOWN_OUTCOMES} more outcomes with causes")
        for claim in sorted(claims, key=lambda claim: -claim["score"])[:SHOWN_CLAIMS]:
            print(f"  Stated in [{claim['event_idx']}]: {one_line(claim['cause'])} -> {one_line(claim['effect'])}")
    if len(explained) > SHOWN_STORIES:
        print(f"... and {len(explained) - SHOWN_STORIES:,} more stories")

    pairs = [pair for explanation in explained for outcome in explanation.outcomes for pair in outcome.candidates]
    called, decided = sum(pair.is_cause for pair in pairs), sum(pair.effect is not None for pair in pairs)
    print(f"\nStories: {len(explained):,}. Candidate causes: {len(pairs):,}. Called causes: {called:,}.")
    if decided:
        print(f"Twins were found for {decided:,} candidates ({decided / len(pairs):.0%}).")
    elif pairs:
        print("The corpus gave no twins, so verdicts rest on the reader and position. Give --corpus similar stories.")
    _print_scores(run, explained)
    if run.settings.is_hosted:
        _print_usage(run)
    print(f"Report: {run.lake.root / PAGE}")


def print_failures(run: Run) -> int:
    """Of the stages that this run asked for. Returns how many there are."""
    tables = run.lake.manifest.tables
    failures = [failure for name in tables if name in run.tallies for failure in tables[name].failures]
    sys.stdout.flush()
    for story_id, stage, message in failures[:SHOWN_FAILURES]:
        print(one_line(f"Failed: {story_id} ({stage}): {message}"), file=sys.stderr)
    if failures:
        print(f'{len(failures):,} failed. To list them: eci sql "FROM failures"', file=sys.stderr)
    return len(failures)


def _print_scores(run: Run, explained: list[Explanation]) -> None:
    labels_by_id = {story.story_id: story.labels for story in run.stories if story.labels}
    labelled = [one for one in explained if one.story_id in labels_by_id]
    if not labelled:
        return
    labels = [labels_by_id[one.story_id] for one in labelled]
    stories = [one.outcomes[0].candidates for one in labelled]
    methods = {
        "default verdict": [[pair.is_cause for pair in pairs] for pairs in stories],
        "synthetic control": [[pair.decision == "causal" for pair in pairs] for pairs in stories],
        "always yes": [[True] * len(pairs) for pairs in stories],
        "last event": [[pair is pairs[-1] for pair in pairs] for pairs in stories],
    }
    print(f"\n{f'On {len(labelled):,} labelled stories':<28} precision  recall     F1")
    for name, decisions in methods.items():
        precision, recall, f1 = (score(decisions, labels) for score in (metrics.precision, metrics.recall, metrics.f1))
        print(f"  {name:<26} {precision:9.3f} {recall:7.3f} {f1:6.3f}")
    print()


def _print_usage(run: Run) -> None:
    used = {name: tally.usage for name, tally in run.tallies.items() if tally.usage}
    print(f"{'Model use, local and hosted':<28} {'calls':>9} {'tokens':>11} {'cache hits':>11}")
    for name, usage in (*used.items(), ("total", sum(used.values(), Counter[str]()))):
        print(f"  {name:<26} {usage['calls']:9,} {usage['tokens']:11,} {usage['cache_hits']:11,}")
