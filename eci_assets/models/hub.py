"""Finds a model's files: in the user's folder, in the Hugging Face cache, or by download."""

import os
from pathlib import Path

from eci_assets.digest import digest
from eci_assets.errors import EciError


def model_file(model: str, name: str) -> Path:
    if Path(model).is_dir():
        if not (Path(model) / name).is_file():
            raise EciError(f"The model folder {model} has no {name}. Save the whole model there, as safetensors.")
        return Path(model) / name

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # The cache comes first, so that a model on disk needs no network.
        cached = try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
    except Exception as error:  # The hub client raises unrelated types for network, name and disk faults.
        reason = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
        raise EciError(
            f"Could not download {name} of the model {model} ({reason}). "
            "Check the name and the network, or give a folder that holds the model."
        ) from error


def model_folder(model: str) -> Path:
    """The folder with the model's configuration, tokenizer and weights."""
    for name in ("config.json", "tokenizer.json", "tokenizer_config.json"):
        model_file(model, name)
    return model_file(model, "model.safetensors").parent


def model_identity(model: str) -> str:
    """What cached answers are keyed by. A folder's files can be replaced, so they count as well as its name."""
    if not Path(model).is_dir():
        return model
    files = [file for file in sorted(Path(model).iterdir()) if file.is_file()]
    return digest([(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def converted_models() -> Path:
    """Where models are kept after conversion to int8."""
    from huggingface_hub.constants import HF_HOME

    return Path(os.environ.get("ECI_MODELS") or Path(HF_HOME) / "eci")
