"""Contextual insertion: a masked language model adds words that fit, at random places."""

import math
import random
from collections.abc import Iterable, Sequence

import torch
from transformers import AutoModelForMaskedLM

from eci_assets.claims.classifiers.pretrained import load_pretrained
from eci_assets.claims.settings import ClassifierSettings
from eci_assets.models.batching import length_batches
from eci_assets.models.hardware import Hardware
from eci_assets.progress import progress

MAX_INSERTIONS = 10
LIKELIEST_WORDS = 20
# Any of these could turn a sentence's label around.
NEVER_INSERTED = frozenset(
    {"because", "since", "so", "thus", "therefore", "hence", "consequently", "thereby", "due", "after", "following"}
    | {"cause", "caused", "causes", "causing", "resulting", "not", "no", "never", "nor", "without"}
)


def augment(
    sentences: Sequence[str], taken: Iterable[str], settings: ClassifierSettings, hardware: Hardware
) -> list[tuple[int, str]]:
    """(A sentence's position, a copy with more words). No copy equals another, a sentence or one of `taken`."""
    generator = random.Random(settings.seed)
    originals = [position for position, text in enumerate(sentences) if text.split()] * settings.copies
    drafts = [_with_gaps(sentences[position].split(), settings.insertion_rate, generator) for position in originals]
    seen = {_folded(text) for text in (*sentences, *taken)}
    copies = []
    for position, text in zip(originals, _fill(drafts, settings.inserter, hardware, generator), strict=True):
        if _folded(text) not in seen:
            seen.add(_folded(text))
            copies.append((position, text))
    return copies


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _with_gaps(words: list[str], rate: float, generator: random.Random) -> list[str]:
    """An empty word marks a gap. No two are neighbours, so all can be filled in one pass."""
    gaps = set(generator.sample(range(len(words)), min(MAX_INSERTIONS, math.ceil(rate * len(words)))))
    return [piece for place, word in enumerate(words) for piece in (("", word) if place in gaps else (word,))]


@torch.inference_mode()
def _fill(drafts: Sequence[list[str]], inserter: str, hardware: Hardware, generator: random.Random) -> list[str]:
    device = hardware.torch_device()
    model, tokenizer = load_pretrained(AutoModelForMaskedLM, inserter, hardware.torch_dtype())
    model.to(device)
    vocabulary = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    # Special tokens, word pieces and punctuation all hold something other than letters.
    words = [
        token.isascii() and token.isalpha() and len(token) > 1 and token not in NEVER_INSERTED for token in vocabulary
    ]
    allowed = torch.tensor(words, device=device).nonzero()[:, 0]
    tokens_of = {word: tokenizer.encode(word, add_special_tokens=False) for word in set().union(*drafts)}
    tokens_of[""] = [tokenizer.mask_token_id]
    room = model.config.max_position_embeddings - 2
    encoded = [
        [tokenizer.cls_token_id, *[token for word in draft for token in tokens_of[word]][:room], tokenizer.sep_token_id]
        for draft in drafts
    ]
    filled = [""] * len(drafts)
    with progress("inserting words", len(drafts)) as advance:
        for batch in length_batches(list(map(len, encoded)), hardware.batch_tokens):
            inputs = tokenizer.pad({"input_ids": [encoded[row] for row in batch]}, return_tensors="pt").to(device)
            gaps = inputs["input_ids"] == tokenizer.mask_token_id
            # Scoring the whole vocabulary at the gaps alone saves a quarter of the work.
            with model.get_output_embeddings().register_forward_pre_hook(lambda _, given, at=gaps: given[0][at]):
                best = model(**inputs).logits[:, allowed].float().softmax(-1).topk(LIKELIEST_WORDS)
            options = zip(allowed[best.indices].tolist(), best.values.tolist(), strict=True)
            for row, count in zip(batch, gaps.sum(1).tolist(), strict=True):
                chosen = iter([vocabulary[generator.choices(*next(options))[0]] for _ in range(count)])
                # A gap past the model's reach stays empty.
                filled[row] = " ".join(filter(None, (word or next(chosen, "") for word in drafts[row])))
            advance(len(batch))
    return filled
