"""Writes a chat model and an embedder as GGUF files, since conda-forge's llama.cpp comes without its converter."""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from eci_assets.atomic import replacing
from eci_assets.models.hub import model_file


def read_json(model: str, name: str) -> Any:
    return json.loads(model_file(model, name).read_bytes())


def describe_chat(writer: gguf.GGUFWriter, model: str, config: dict[str, Any]) -> None:
    tokenizer = read_json(model, "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = gguf.TokenType
    writer.add_token_types([kinds.CONTROL if token in special else kinds.NORMAL for token in range(len(vocabulary))])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(model, "tokenizer_config.json")["chat_template"])


def describe_embedder(writer: gguf.GGUFWriter, model: str, config: dict[str, Any]) -> None:
    vocabulary = read_json(model, "tokenizer.json")["model"]["vocab"]
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    writer.add_tokenizer_model("bert")
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_token_list([word_piece(token) for token in sorted(vocabulary, key=vocabulary.get)])
    writer.add_bos_token_id(vocabulary["[CLS]"])
    writer.add_sep_token_id(vocabulary["[SEP]"])
    writer.add_unk_token_id(vocabulary["[UNK]"])


def word_piece(token: str) -> str:
    """llama.cpp marks the start of a word, where BERT marks its continuation."""
    if token.startswith("[") and token.endswith("]"):
        return token
    return token[2:] if token.startswith("##") else "▁" + token


def interleave_rotary_halves(weights: np.ndarray, head_size: int) -> np.ndarray:
    """llama.cpp rotates neighbouring rows together, where transformers pairs a head's two halves."""
    return weights.reshape(-1, 2, head_size // 2, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def convert(model: str, path: Path) -> None:
    from safetensors.torch import load_file

    config = read_json(model, "config.json")
    is_chat = config["model_type"] == "llama"
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    (describe_chat if is_chat else describe_embedder)(writer, model, config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[config["model_type"].upper()], config["num_hidden_layers"])
    for name, tensor in load_file(model_file(model, "model.safetensors")).items():
        if name.startswith("pooler.") or name.endswith("position_ids"):
            continue
        weights, kind = tensor.float().numpy(), gguf.GGMLQuantizationType.F32
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weights = interleave_rotary_halves(weights, config["hidden_size"] // config["num_attention_heads"])
        if is_chat and weights.ndim == 2:
            kind = gguf.GGMLQuantizationType.Q8_0
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    models = {"chat": "HuggingFaceTB/SmolLM2-135M-Instruct", "embedder": "sentence-transformers/all-MiniLM-L6-v2"}
    for role, model in models.items():
        if not (target := Path(sys.argv[1]) / f"{role}.gguf").exists():
            with replacing(target) as draft:
                convert(model, draft)
