"""Converts a Hugging Face model for CTranslate2, once a machine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock

from eci_assets.digest import digest
from eci_assets.errors import EciError
from eci_assets.models.hardware import Hardware
from eci_assets.models.hub import converted_models, model_folder, model_identity


def runtime_options(model: str, hardware: Hardware) -> dict[str, Any]:
    """The arguments that load `model` as a CTranslate2 encoder or translator."""
    import torch

    if torch.cpu._is_avx512_bf16_supported():
        # CTranslate2 avoids AVX-512 unless told, since it slows older processors. Those with bfloat16 gain a fifth.
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    precision = "int8" if hardware.precision == "fast" else "float32"
    return {
        "model_path": str(_converted(model, precision)),
        "device": hardware.torch_device().type,
        # T5's activations overflow float16, which plain "int8" can choose on a GPU.
        "compute_type": "int8_float32" if precision == "int8" else precision,
        "intra_threads": torch.get_num_threads(),
    }


def _converted(model: str, precision: str) -> Path:
    folder = converted_models() / f"{Path(model).name}-{precision}-{digest(model_identity(model))[:8]}"
    if folder.exists():
        return folder
    source = model_folder(model)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            print(f"Preparing {model} ({precision}). This is done once.", file=sys.stderr, flush=True)
            draft = Path(f"{folder}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            # In a process of its own, which gives back the memory of the full-size weights.
            command = [sys.executable, "-m", "ctranslate2.converters.transformers", "--model", str(source)]
            command += ["--output_dir", str(draft), "--quantization", precision]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            if result.returncode:
                reason = result.stderr.strip().rpartition("\n")[2][:200]
                raise EciError(f"CTranslate2 cannot convert {model} ({reason}). Choose a BERT or T5 model.")
            draft.rename(folder)
    return folder
