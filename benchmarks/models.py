"""The reader and the judge against the same models in other runtimes."""

import tempfile
from pathlib import Path

import torch
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.harness import Row, seconds
from benchmarks.running import unseen_stories
from eci_assets.models.hub import model_folder
from eci_assets.models.local.prompts import occurrence_wordings
from eci_assets.models.roles import Models
from eci_assets.settings import Settings
from eci_assets.training.adapter import read_recipe
from eci_assets.verdict import fitted
from eci_assets.verdict.reader import Reader

BATCH = 16


def measure() -> list[Row]:
    with torch.inference_mode(), tempfile.TemporaryDirectory() as scratch:
        return [_reader(), *_judge(Models(Settings(), Path(scratch) / "cache"))]


def _batches(folder: Path, texts: list[str]) -> list:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    return [tokenizer(texts[i : i + BATCH], padding=True, return_tensors="pt") for i in range(0, len(texts), BATCH)]


def _reader() -> Row:
    stories, adapter = unseen_stories(48), fitted.part("large", fitted.READER)
    ours, recipe = Reader.load(adapter, Settings().hardware), read_recipe(adapter)
    folder = model_folder(recipe["backbone"])
    theirs = AutoModel.from_pretrained(folder, num_hidden_layers=recipe["depth"])
    batches = _batches(folder, [" ".join(story) for story in stories])
    timings = (
        seconds(lambda: ours.read([(story[:-1], story[-1]) for story in stories]), 2),
        seconds(lambda: [theirs(**batch) for batch in batches]),
    )
    return Row(
        f"Reader, {len(stories)} stories", "fp32 transformers, batched", *timings, note="CTranslate2 has no DeBERTa"
    )


def _judge(models: Models) -> list[Row]:
    prompts = [prompt for story in unseen_stories(96) for prompt in occurrence_wordings(story[1], story[2])]
    ours, folder = models.t5(models.settings.judge.model), model_folder(models.settings.judge.model)
    theirs, batches = AutoModelForSeq2SeqLM.from_pretrained(folder), _batches(folder, prompts)
    tokens = [encoded.tokens for encoded in ours.tokenizer.encode_batch(prompts)]
    own = seconds(lambda: ours.compute_yes_probabilities(prompts), 2)
    full = seconds(lambda: [theirs(**batch, decoder_input_ids=0 * batch["input_ids"][:, :1]) for batch in batches])
    bare = seconds(
        lambda: ours.translator.translate_batch(tokens, max_batch_size=32, beam_size=1, max_decoding_length=1), 2
    )
    work = f"Judge, {len(prompts)} prompts"
    return [Row(work, "fp32 transformers, batched", own, full), Row(work, "CTranslate2 int8", own, bare)]
