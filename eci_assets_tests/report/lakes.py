"""Lakes with chosen rows, for the cases that models cannot be made to give."""

import json
import math
from collections import defaultdict

from eci_assets.digest import digest
from eci_assets.lake.manifest import Entry, Manifest
from eci_assets.lake.store import Lake
from eci_assets.lake.tables import all_tables

TWINS = (
    (0.61, "A man climbed a ladder.", "He tied it to the gutter.", "He finished the roof."),
    (0.27, "A woman set up a ladder.", "A friend held it.", "She came down safely."),
)


class Rows:
    def __init__(self, twins=lambda: TWINS):
        self.twins = twins
        self.tables = defaultdict(list)
        self.failures = []

    def add(self, table, **row):
        self.tables[table].append({"story_key": self.story["story_key"], **row})

    def document(self, story_id, events, heading="", columns=None):
        text = heading + " ".join(events)
        self.events = events
        self.story = {
            "story_id": story_id,
            "position": len(self.tables["stories"]),
            "text": text,
            "source": "incidents.csv",
            "columns": json.dumps(columns or {}),
            "story_key": digest(story_id, text),
        }
        self.tables["stories"].append(self.story)
        start = len(heading)
        for index, event in enumerate(events):
            self.add("events", event_idx=index, text=event, start_char=start, end_char=start + len(event))
            start += len(event) + 1
        return self

    def explained(self, probabilities, effects=(), sentence=None, chosen_by="auto"):
        """The outcome follows its candidates. The first of them have twins, one for each of `effects`."""
        outcome = len(probabilities)
        text = sentence or self.events[outcome]
        chosen_by = "sentence" if sentence else chosen_by
        self.add("outcomes", effect_idx=outcome, text=text, first_cause_idx=0, chosen_by=chosen_by)
        for index, probability in enumerate(probabilities):
            pair = {"cause_idx": index, "effect_idx": outcome}
            log_odds = math.log(probability / (1 - probability))
            effect = effects[index] if index < len(effects) else None
            twins = (effect or 0) / 2
            parts = {"from_reader": log_odds - twins + 0.25, "from_twins": twins, "from_position": 0.25}
            self.add("readings", **pair, log_odds=log_odds, cohesion=0.0)
            self.add("verdicts", **pair, probability=probability, is_cause=log_odds > 0, **parts, from_base_rate=-0.5)
            if effect is None:
                self.add("estimands", **pair, decision="indeterminate", donors=0, placebos=0)
                self.add("control_groups", cause_idx=index, doc_id=1, status="unlike_pretreatment")
            else:
                self._twinned(pair, effect)
        return self

    def _twinned(self, pair, effect):
        fits = {"pretreatment_fit": 0.71, "uniform_fit": 0.64, "effect_low": effect - 0.1, "effect_high": effect + 0.1}
        decision = "causal" if effect > 0 else "not_causal"
        self.add("estimands", **pair, effect=effect, decision=decision, donors=2, placebo_p=0.05, placebos=19, **fits)
        index = pair["cause_idx"]
        self.add("inverted_outcomes", cause_idx=index, text="The work ended safely.", cosine=0.9, best_donor_cosine=0.8)
        for doc_id, twin in enumerate(self.twins()):
            parts = dict(zip(("weight", "pretreatment", "intervention", "outcome"), twin, strict=True))
            self.add("ridge_weights", cause_idx=index, doc_id=doc_id, pretreatment_cosine=0.5, **parts)

    def claim(self, event_idx, **quotes):
        start = self.story["text"].index(self.events[event_idx])
        row = {"event_idx": event_idx, "claim_idx": len(self.tables["causal_claims"]), "score": 0.8}
        for role, quote in quotes.items():
            at = self.story["text"].index(quote, start)
            row |= {role: quote, f"{role}_start": at, f"{role}_end": at + len(quote)}
        self.add("causal_claims", **row)
        self.add("causal_sentences", event_idx=event_idx, probability=0.9, is_causal=True)
        return self

    def publish(self, root):
        lake = Lake(root)
        manifest = Manifest(settings={"input": {"stories": "/gone/incidents.csv"}})
        with lake.writing():
            for table in all_tables():
                if rows := self.tables.get(table.name):
                    file = lake.write(table, rows, lake.folder(table, digest(rows)) / "all.parquet")
                    entry = Entry(fingerprint=file.parent.name, files=lake.relative([file]), by_story=table.by_story)
                    manifest.tables[table.name] = entry
            manifest.tables["stories"].failures = self.failures
            lake.publish(manifest)
        return lake


MARKUP = '</script><!--<script><img src="x.png" onerror="document.title=1"> $title'


def incidents():
    rows = Rows()
    rows.document(
        "roof",
        [
            "The crew 😀 began 𝕥𝕙𝕖 roof.",
            "On May 3, 2019, Employee #1 lost his balance on the ladder.",
            "Lunch arrived.",
            "He fell because the rung broke.",
        ],
        heading="# Report 🏗\n\n",
        columns={"site": "North yard"},
    ).explained([0.2, 0.9, 0.1], effects=[0.3, -0.4]).claim(
        3, cause="the rung broke", effect="He fell", signal="because"
    )
    rows.document("gutter", ["A worker lost her balance on a ladder.", "She broke her wrist."]).explained([0.7], [0.5])
    rows.document("outage", ["The disk filled up.", "An alert fired."]).explained(
        [0.6, 0.3], sentence="Launches failed"
    )
    rows.document("chain", ["It rained.", "The road flooded.", "The bus was late."])
    rows.explained([0.8], chosen_by="all").explained([0.4, 0.95], chosen_by="all")
    rows.document(MARKUP, [MARKUP + ".", "=1+1 was\x07 typed.", "@SUM(A1) ran."], columns={MARKUP: MARKUP})
    rows.explained([0.55, 0.65]).claim(0, cause="</script><!--", effect="<script><img")
    rows.document("unfinished", ["The pump hummed.", "The pump stopped."])
    rows.failures = [
        ("scan.pdf", "read", "It has no text layer."),
        ("unfinished", "control_groups", "The judge refused."),
    ]
    return rows
