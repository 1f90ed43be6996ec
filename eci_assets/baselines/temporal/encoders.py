"""Runs BERT-like models through transformers."""

from collections.abc import Sequence
from typing import Any, Literal

import torch
import transformers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from eci_assets.errors import EciError
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import model_folder


def load_encoder(
    model: str, hardware: Hardware, kind: Literal["AutoModel", "AutoModelForMaskedLM"], layers: int | None = None
) -> tuple[Any, Any]:
    """The tokenizer and the frozen network, cut to at most `layers`."""
    folder = model_folder(model)
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    # A "<mask>" in a user's text is only text.
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    if tokenizer.mask_token_id is None:
        raise EciError(f"{model} has no mask token. Choose a model of the BERT family.")
    config = transformers.AutoConfig.from_pretrained(folder)
    if layers:
        config.num_hidden_layers = min(layers, config.num_hidden_layers)
    network = getattr(transformers, kind).from_pretrained(folder, config=config, dtype=hardware.torch_dtype())
    return tokenizer, network.to(hardware.torch_device()).requires_grad_(False)


def padded(tokenizer: Any, rows: Sequence[list[int]], device: torch.device) -> dict[str, Tensor]:
    ids = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=tokenizer.pad_token_id)
    return {"input_ids": ids.to(device), "attention_mask": (ids != tokenizer.pad_token_id).to(device)}
