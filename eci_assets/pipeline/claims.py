"""Stated causality as stages: the extractor over each story's events, and the paper's sentence classifiers."""

import json
import random
from collections.abc import Sequence

from eci_assets.atomic import replacing
from eci_assets.claims import corpora
from eci_assets.claims.classifiers.systems import SYSTEMS
from eci_assets.claims.reading import Claim, Reading, sentence_probability, stated_claims
from eci_assets.digest import digest, file_digest
from eci_assets.errors import EciError
from eci_assets.lake.table import Row
from eci_assets.lake.tables import claims as tables
from eci_assets.models.hub import model_identity
from eci_assets.pipeline.run import Run
from eci_assets.pipeline.stage import StoryStage, WholeStage, Work
from eci_assets.pipeline.stories import EVENTS

_TRAINING = {"preprocess", "epochs", "batch_size", "learning_rate", "max_tokens", "train_embeddings", "seed"}


def _extractor_identity(run: Run) -> str:
    adapter = run.settings.claims.adapter_file
    if not adapter.is_file():
        raise EciError(
            f'There is no {adapter}. Set claims.adapter to "large", "small" or a folder from `eci train claims`.'
        )
    return run.keep("extractor", lambda: digest("claims", file_digest(adapter), run.settings.hardware.precision))


def _readings(run: Run, batch: Sequence[Work]) -> list[list[list[Reading]]]:
    """By story, event and window. They are cached by sentence, so both stages and every threshold share one pass."""
    identity = _extractor_identity(run)

    def read(sentences: list[str]) -> list[list[Reading]]:
        from eci_assets.claims.extractor import Extractor

        adapter, hardware = run.settings.claims.adapter_file, run.settings.hardware
        return run.models.load(identity, lambda: Extractor.load(adapter, hardware)).read(sentences)

    sentences = [story.text[start:end] for story, _ in batch for start, end in story.spans]
    stored = iter(run.models.cache.through_json(identity, sentences, read))
    return [[list(map(Reading.from_json, next(stored))) for _ in story.spans] for story, _ in batch]


def _sentence_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    return [
        [
            {"event_idx": index, "probability": probability, "is_causal": probability >= run.settings.claims.threshold}
            for index, probability in enumerate(map(sentence_probability, events))
        ]
        for events in _readings(run, batch)
    ]


def _claim_rows(run: Run, batch: Sequence[Work]) -> list[list[Row]]:
    thresholds = run.settings.claims.threshold, run.settings.claims.relation_threshold
    return [
        [
            {"event_idx": index, "claim_idx": place, **_quoted(claim, story.text, story.spans[index][0])}
            for index, windows in enumerate(events)
            for place, claim in enumerate(stated_claims(windows, *thresholds))
        ]
        for (story, _), events in zip(batch, _readings(run, batch), strict=True)
    ]


def _quoted(claim: Claim, text: str, offset: int) -> Row:
    cause, effect, signals = claim.relation
    row: Row = {"score": claim.score}
    for role, (start, end) in zip(("cause", "effect", "signal"), (cause, effect, *signals), strict=False):
        row |= {role: text[offset + start : offset + end], f"{role}_start": offset + start, f"{role}_end": offset + end}
    return row


def _cnc_rows(run: Run) -> list[Row]:
    settings = run.settings.classifiers
    if settings.data is None:
        return []
    labelled = {
        split: [
            {"split": split, "sentence_idx": index, "text": example.text, "label": example.is_causal}
            for index, example in enumerate(corpora.cnc_labels(settings.data, split))
        ]
        for split in ("train", "dev")
    }
    if not all(labelled.values()):
        raise EciError(f"The train or dev file in {settings.data / 'cnc/V1'} has no rows. Run `eci fetch cnc` again.")
    train = labelled["train"]
    if settings.train_rows and settings.train_rows < len(train):
        train = random.Random(settings.seed).sample(train, settings.train_rows)
    test = enumerate(corpora.cnc_test_sentences(settings.data))
    return [*train, *labelled["dev"], *({"split": "test", "sentence_idx": index, "text": text} for index, text in test)]


def _cnc(run: Run, *splits: str) -> list[Row]:
    return [row for row in run.table(CNC_SENTENCES).to_pylist() if row["split"] in splits]


def _augmentation(run: Run) -> object:
    settings = run.settings.classifiers
    if not any(SYSTEMS[name].augmented for name in settings.systems):
        return None
    recipe = settings.copies, settings.insertion_rate, settings.seed
    return model_identity(settings.inserter), recipe, run.settings.hardware.precision


def _augmented_rows(run: Run) -> list[Row]:
    if not (train := _cnc(run, "train")) or not _augmentation(run):
        return []
    from eci_assets.claims.classifiers.augment import augment

    unseen = [row["text"] for row in _cnc(run, "dev", "test")]
    copies = augment([row["text"] for row in train], unseen, run.settings.classifiers, run.settings.hardware)
    return [
        {"sentence_idx": train[at]["sentence_idx"], "text": text, "label": train[at]["label"]} for at, text in copies
    ]


def _system_identity(run: Run, name: str) -> str:
    settings = run.settings.classifiers
    backbone = model_identity(getattr(settings, SYSTEMS[name].backbone))
    return digest(name, backbone, settings.model_dump(include=_TRAINING), run.settings.hardware.precision)


def _system_rows(run: Run, name: str) -> list[Row]:
    """Each system is cached when it finishes, so a kill or another list of systems does not train it again."""
    rows = _cnc(run, "train") + (run.table(AUGMENTED_SENTENCES).to_pylist() if SYSTEMS[name].augmented else [])
    training, unseen = [(row["text"], row["label"]) for row in rows], _cnc(run, "dev", "test")
    identity = digest(_system_identity(run, name), training, CLASSIFIERS.version)

    def predict(sentences: list[str]) -> list[float]:
        from eci_assets.claims.classifiers.finetune import train_and_predict

        checkpoint = run.lake.root / "cache" / f"{identity}.checkpoint"
        return train_and_predict(name, training, sentences, run.settings.classifiers, run.settings.hardware, checkpoint)

    probabilities = run.models.cache.through_json(identity, [row["text"] for row in unseen], predict)
    return [
        {
            "system": name,
            "split": row["split"],
            "sentence_idx": row["sentence_idx"],
            "probability": p,
            "is_causal": p >= 0.5,
        }
        for row, p in zip(unseen, probabilities, strict=True)
    ]


def _classifier_rows(run: Run) -> list[Row]:
    names = [name for name in SYSTEMS if name in run.settings.classifiers.systems and _cnc(run, "train")]
    return [row for name in names for row in _system_rows(run, name)]


def _predictions(run: Run, split: str) -> dict[str, list[bool]]:
    predictions: dict[str, list[bool]] = {}
    for row in run.table(CLASSIFIERS).to_pylist():
        if row["split"] == split:
            predictions.setdefault(row["system"], []).append(row["is_causal"])
    return predictions


def _score_rows(run: Run) -> list[Row]:
    from eci_assets.claims.classifiers.comparison import compare

    labels = [row["label"] for row in _cnc(run, "dev")]
    return compare(labels, _predictions(run, "dev")) if labels else []


def export_submissions(run: Run) -> None:
    """Write `submissions/SYSTEM_SPLIT.json` in the lake, in the shared task's format: one JSON object a line."""
    for split in ("dev", "test"):
        for name, predicted in _predictions(run, split).items():
            lines = (json.dumps({"index": index, "prediction": int(label)}) for index, label in enumerate(predicted))
            with replacing(run.lake.root / "submissions" / f"{name}_{split}.json") as draft:
                draft.write_text("\n".join(lines) + "\n", encoding="utf-8")


CAUSAL_SENTENCES = StoryStage(
    table=tables.CAUSAL_SENTENCES,
    group="claims",
    description="The probability that each sentence states a cause and its effect.",
    deps=(EVENTS,),
    reads=lambda run: (_extractor_identity(run), run.settings.claims.threshold),
    compute=_sentence_rows,
)

CAUSAL_CLAIMS = StoryStage(
    table=tables.CAUSAL_CLAIMS,
    group="claims",
    description="The cause, the effect and the signal of each relation that a causal sentence states.",
    deps=(CAUSAL_SENTENCES,),
    reads=lambda run: run.settings.claims.relation_threshold,
    compute=_claim_rows,
)

CNC_SENTENCES = WholeStage(
    table=tables.CNC_SENTENCES,
    group="classifiers",
    description="The Causal News Corpus. It is empty unless `classifiers.data` names the folder that holds it.",
    reads=_cnc_rows,
    build=_cnc_rows,
)

AUGMENTED_SENTENCES = WholeStage(
    table=tables.AUGMENTED_SENTENCES,
    group="classifiers",
    description="Copies of the training sentences, with words that a masked language model inserted.",
    deps=(CNC_SENTENCES,),
    reads=_augmentation,
    build=_augmented_rows,
)

CLASSIFIERS = WholeStage(
    table=tables.CLASSIFIERS,
    group="classifiers",
    description="Trains the paper's systems, and keeps what each predicts for the dev and test sentences.",
    deps=(CNC_SENTENCES, AUGMENTED_SENTENCES),
    reads=lambda run: [_system_identity(run, name) for name in run.settings.classifiers.systems],
    build=_classifier_rows,
)

CLASSIFIER_SCORES = WholeStage(
    table=tables.CLASSIFIER_SCORES,
    group="classifiers",
    description="Each system's scores on dev beside the published ones, and what each addition gained.",
    deps=(CNC_SENTENCES, CLASSIFIERS),
    build=_score_rows,
)

STAGES = (CAUSAL_SENTENCES, CAUSAL_CLAIMS, CNC_SENTENCES, AUGMENTED_SENTENCES, CLASSIFIERS, CLASSIFIER_SCORES)
