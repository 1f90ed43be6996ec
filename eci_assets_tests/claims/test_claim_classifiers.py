import json

import pytest
import torch
from transformers import RobertaConfig, RobertaModel

from eci_assets.claims.classifiers.augment import NEVER_INSERTED, augment
from eci_assets.claims.classifiers.finetune import preprocess
from eci_assets.claims.classifiers.network import SentenceClassifier
from eci_assets.claims.settings import ClassifierSettings
from eci_assets.cli.main import main
from eci_assets.models.hardware import Hardware
from eci_assets.pipeline.claims import AUGMENTED_SENTENCES, CLASSIFIER_SCORES, CLASSIFIERS
from eci_assets.pipeline.run import Run
from eci_assets.settings import load_settings

ROWS = [("Ice caused a crash", 1), ("The hall is blue", 0), ("Rain caused a flood", 1), ("The door is red", 0)]


def test_preprocessing_drops_case_punctuation_and_stop_words():
    assert preprocess("The Pump failed, because of ICE.") == "pump failed ice"


def test_augmentation_only_inserts_plain_words_and_repeats_nothing():
    sentences = ["Workers left the São Paulo plant , citing pay .", "A [MASK] was worn .", "Stop", "Stop", " "]
    settings = ClassifierSettings(copies=6)
    copies = augment(sentences, [], settings, Hardware())
    assert {position for position, _ in copies} >= {0, 1, 2}
    assert len({text.lower() for _, text in copies}) == len(copies)
    for position, text in copies:
        remaining, inserted = sentences[position].split(), []
        for word in text.split():
            remaining.pop(0) if remaining[:1] == [word] else inserted.append(word)
        assert not remaining
        assert inserted and all(word.isalpha() and word not in NEVER_INSERTED for word in inserted)
    assert augment(sentences, [copies[0][1]], settings, Hardware()) == copies[1:]


def test_cross_attention_ignores_padding_and_trains_both_directions():
    torch.manual_seed(0)
    config = RobertaConfig(vocab_size=9, hidden_size=8, num_hidden_layers=2, num_attention_heads=2, intermediate_size=8)
    model = SentenceClassifier(RobertaModel(config), cross_attention=True).eval()
    alone = model(torch.tensor([[0, 5, 2]]), torch.tensor([[1, 1, 1]]))
    padded = model(torch.tensor([[0, 5, 2, 1]]), torch.tensor([[1, 1, 1, 0]]))
    assert padded.item() == pytest.approx(alone.item(), abs=1e-5)
    padded.backward()
    layers = [*model.last_to_middle, *model.middle_to_last]
    assert len(layers) == 4 and all(layer.attention.in_proj_weight.grad.any() for layer in layers)


def test_without_data_the_tables_are_empty(tmp_path):
    with Run(load_settings({"lake": tmp_path})) as run:
        run.materialize(CLASSIFIER_SCORES)
        assert run.table(CLASSIFIER_SCORES).num_rows == 0


def test_the_command_trains_scores_exports_and_trains_nothing_twice(tmp_path, capsys):
    (tmp_path / "cnc/V1").mkdir(parents=True)
    for split, rows in {"train": ROWS * 3, "dev": [("Wind caused a fire", 1), ("The wall is green", 0)]}.items():
        lines = ["text,label", *(f"{text},{label}" for text, label in rows)]
        (tmp_path / f"cnc/V1/{split}_subtask1.csv").write_text("\n".join(lines))
    classifiers = {
        "data": str(tmp_path),
        "systems": ["roberta_cross_augmented", "deberta"],
        "roberta": "distilbert/distilroberta-base",
        "deberta": "cross-encoder/nli-deberta-v3-small",
        "epochs": 1,
        "copies": 1,
        "learning_rate": 1e-4,
        "train_embeddings": False,
    }
    (tmp_path / "config.yaml").write_text(json.dumps({"classifiers": classifiers}))
    assert (
        main(["train", "classifiers", "--lake", str(tmp_path / "lake"), "--config", str(tmp_path / "config.yaml")]) == 0
    )
    assert "(0.849)" in capsys.readouterr().out
    submission = (tmp_path / "lake/submissions/roberta_cross_augmented_dev.json").read_text()
    assert list(map(json.loads, submission.splitlines())) == [
        {"index": 0, "prediction": 1},
        {"index": 1, "prediction": 0},
    ]

    fewer = {"lake": tmp_path / "lake", "classifiers": classifiers | {"systems": ["roberta_cross_augmented"]}}
    with Run(load_settings(fewer)) as run:
        run.materialize(CLASSIFIER_SCORES)
        assert run.table(CLASSIFIERS).num_rows == 2
        assert run.models.usage["calls"] == 0
        copies = run.table(AUGMENTED_SENTENCES).to_pylist()
    assert copies
    for copy in copies:
        text, label = (ROWS * 3)[copy["sentence_idx"]]
        assert copy["label"] == label and set(text.split()) <= set(copy["text"].split())


def test_missing_data_names_the_fix(tmp_path, capsys):
    assert main(["train", "classifiers", "--lake", str(tmp_path / "lake"), "--data", str(tmp_path)]) == 1
    assert "eci fetch cnc" in capsys.readouterr().err
