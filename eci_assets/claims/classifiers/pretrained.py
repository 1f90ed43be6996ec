"""Loads a backbone that the user names, of any architecture that transformers knows."""

from typing import Any

import torch
from transformers import AutoTokenizer
from transformers.utils import logging

from eci_assets.errors import EciError


def load_pretrained(auto_class: Any, name: str, dtype: torch.dtype) -> tuple[Any, Any]:
    """The model and its tokenizer, which reads "[MASK]" in a sentence as plain text."""
    # Each checkpoint has a head that goes unused, which transformers would report at length.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model = auto_class.from_pretrained(name, dtype=dtype)
        return model, AutoTokenizer.from_pretrained(name, split_special_tokens=True)
    except (OSError, ValueError) as error:
        raise EciError(
            f"Could not load the model {name} ({str(error).strip().splitlines()[0]}). "
            "Check the name and the network, or name another under `classifiers` in the settings."
        ) from error
