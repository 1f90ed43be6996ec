"""Trains a real Vec2Text hypothesizer and corrector, small enough to learn six sentences in seconds."""

import torch
import transformers
from safetensors.torch import save_model
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from vec2text.models import CorrectorEncoderModel, InversionModel
from vec2text.models.config import InversionConfig

from eci_assets_tests.models.hosted.loopback import hashed_words

SENTENCES = [
    "The pump ran dry.",
    "Everyone went home happy.",
    "The bridge was closed.",
    "She found the lost kitten.",
    "The cake burned badly.",
    "He missed the last train.",
]


def save_base(folder):
    words = ["<pad>", "</s>", "<unk>", *sorted(set(" ".join(SENTENCES).split()))]
    backend = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    backend.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", 1)])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="<pad>", eos_token="</s>")
    tokenizer.save_pretrained(folder)
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = transformers.T5Config(vocab_size=len(words), dropout_rate=0.0, decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return tokenizer


def fit(model, loss, folder):
    # The wide first layers stay as they were drawn, which makes a step several times cheaper.
    for weights in model.parameters():
        weights.requires_grad_(weights.shape != (1536, 1536))
    optimizer = torch.optim.AdamW([weights for weights in model.parameters() if weights.requires_grad], 5e-3)
    for _ in range(150):
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()
    model.config.save_pretrained(folder)
    save_model(model, folder / "model.safetensors")


def train(folder):
    # Importing vec2text turns on the compiler's log, which would write to pytest's closed streams at exit.
    torch._logging.set_logs()
    torch.manual_seed(0)
    tokens = save_base(folder / "base")(SENTENCES, padding=True, return_tensors="pt")
    ids, mask = tokens.input_ids, tokens.attention_mask
    labels = ids.masked_fill(mask == 0, -100)
    vectors = torch.tensor(hashed_words(SENTENCES))
    config = InversionConfig(
        model_name_or_path=str(folder / "base"),
        embedder_model_name=str(folder / "base"),
        embedder_model_api="text-embedding-ada-002",
        use_frozen_embeddings_as_input=True,
        num_repeat_tokens=2,
        max_seq_length=16,
        use_lora=False,
        embedder_no_grad=True,
        embedder_fake_with_zeros=False,
        encoder_dropout_disabled=False,
        decoder_dropout_disabled=False,
        embeddings_from_layer_n=None,
        corrector_ignore_hypothesis_embedding=False,
    )
    hypothesizer, corrector = InversionModel(config), CorrectorEncoderModel(config)

    def correction_loss():
        wrong = torch.randperm(len(SENTENCES))
        return corrector(vectors, vectors[wrong], ids[wrong], mask[wrong], labels).loss

    fit(hypothesizer, lambda: hypothesizer(None, None, labels, frozen_embeddings=vectors).loss, folder / "hypothesizer")
    fit(corrector, correction_loss, folder / "corrector")
    return {"hypothesizer": str(folder / "hypothesizer"), "corrector": str(folder / "corrector")}
