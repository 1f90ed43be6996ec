"""Where local models run, and with which number format."""

from typing import TYPE_CHECKING, Literal

from eci_assets.errors import EciError
from eci_assets.section import Section

if TYPE_CHECKING:
    import torch


class Hardware(Section):
    device: Literal["auto", "cpu", "cuda"] = "auto"
    # "fast" is int8 or bfloat16, whichever the model and the processor allow.
    precision: Literal["fast", "float32"] = "fast"
    # Tokens in one forward pass. 1 sends one text at a time.
    batch_tokens: int = 1536

    def torch_device(self) -> "torch.device":
        import torch

        if self.device == "cuda" and not torch.cuda.is_available():
            raise EciError("hardware.device is cuda, but PyTorch sees no GPU. Set it to auto or cpu.")
        return torch.device("cuda" if self.device != "cpu" and torch.cuda.is_available() else "cpu")

    def torch_dtype(self) -> "torch.dtype":
        """bfloat16 only where it is native: emulated, it is slower than float32."""
        import torch

        on_gpu = self.torch_device().type == "cuda"
        native = torch.cuda.is_bf16_supported(False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
        return torch.bfloat16 if native and self.precision == "fast" else torch.float32
