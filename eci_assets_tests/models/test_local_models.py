import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from eci_assets.models.batching import length_batches
from eci_assets.models.deberta import Deberta
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import model_folder
from eci_assets.models.protocols import Target
from eci_assets.models.roles import Models
from eci_assets.models.vectors import unit
from eci_assets.settings import SENTENCE_EMBEDDER, load_settings

TEXTS = ["The cable was frayed.", "Lunch arrived at noon, and everybody stopped work.", "The crane dropped its load."]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return Models(load_settings({"preset": "small"}), tmp_path_factory.mktemp("cache") / "answers.sqlite")


@torch.inference_mode()
def test_deberta_equals_the_one_in_transformers():
    name = "cross-encoder/nli-deberta-v3-small"
    ours = Deberta(name, Hardware(device="cpu", precision="float32"))
    # Long enough for the logarithmic buckets.
    ids = [ours.tokenizer.encode(text).ids for text in (" ".join(TEXTS * 8), TEXTS[0])]
    states, mask = ours(ids)
    padded = torch.tensor([one + [0] * (mask.shape[1] - len(one)) for one in ids])
    theirs = AutoModel.from_pretrained(model_folder(name))(padded, attention_mask=mask.long()).last_hidden_state
    assert (states - theirs)[mask].abs().max() < 1e-3


@torch.inference_mode()
def test_embeddings_agree_with_full_precision_and_ignore_their_batch(models):
    folder = model_folder(SENTENCE_EMBEDDER)
    tokenizer, reference = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    theirs = [reference(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0).numpy() for text in TEXTS]
    ours = models.embedder.compute(TEXTS)
    assert ((ours * unit(np.array(theirs))).sum(axis=1) > 0.99).all()
    assert (models.embedder.compute(TEXTS[:1]) == ours[:1]).all()


def test_the_end_of_a_long_text_is_embedded_too(models):
    opening = "The meeting went on. " * 60
    storm, cake, topic = models.embedder.embed(
        [opening + "A storm came. " * 60, opening + "We ate cake. " * 60, "A storm."]
    )
    assert storm @ topic > cake @ topic + 0.1


@torch.inference_mode()
def test_yes_probabilities_agree_with_full_precision(models):
    folder = model_folder("google/flan-t5-small")
    tokenizer, reference = AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder)
    prompts = [f"{text} Is this about food? Yes or no?" for text in TEXTS]
    logits = reference(
        **tokenizer(prompts, return_tensors="pt", padding=True), decoder_input_ids=torch.zeros(3, 1).long()
    )
    chances = logits.logits[:, 0, tokenizer.convert_tokens_to_ids(["▁yes", "▁Yes", "▁no", "▁No"])].softmax(-1)
    assert models.t5("google/flan-t5-small").yes_probabilities(prompts) == pytest.approx(
        chances[:, :2].sum(1), abs=0.06
    )


def test_the_judge_finds_an_event_whoever_acts(models):
    passage = "Lily went to the lake. Lily caught a big fish."
    assert models.judge.finds([(passage, "Tom caught a big fish."), (passage, "The printer jammed.")]) == [True, False]


def test_a_summary_is_five_of_the_documents_sentences_in_order(models):
    sentences = [f"The dog found bone number {number}." for number in range(17)]
    long, short = models.writer.summarize([" ".join(sentences), " ".join(TEXTS)])
    assert len(long) == 5
    assert long == [sentence for sentence in sentences if sentence in long]
    assert short == TEXTS


def test_inversion_recovers_a_text_that_no_source_holds(models):
    sources = ["The boat sank. The crew swam ashore.", "A dog barked. The bakery closed early.", "It snowed all night."]
    (vector,) = models.embedder.embed(["The boat sank. The bakery closed early."])
    (inversion,) = models.inverter.invert([Target(vector, sources)])
    assert sorted(inversion.text.rstrip(".").split(". ")) == ["The bakery closed early", "The boat sank"]
    assert inversion.cosine == pytest.approx(models.embedder.embed([inversion.text])[0] @ vector)


@given(st.lists(st.integers(1, 80)), st.integers(1, 200), st.sampled_from([None, 1, 8]))
def test_batches_hold_each_text_once_within_the_budget(lengths, budget, step):
    batches = length_batches(lengths, budget, step)
    assert sorted(position for batch in batches for position in batch) == list(range(len(lengths)))
    assert all(
        len(batch) == 1 or len(batch) * max(lengths[position] for position in batch) <= budget for batch in batches
    )
