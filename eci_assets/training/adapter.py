"""Low-rank adapters (Hu et al., 2021): the small trained part that the package ships for a public backbone."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from eci_assets.atomic import replacing
from eci_assets.errors import EciError

_SCALE = 2.0


class LowRank(nn.Module):
    """A frozen linear layer plus a trained update of low rank."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        device = frozen.weight.device
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features, device=device) / (3 * frozen.in_features) ** 0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank, device=device))

    def forward(self, inputs: Tensor) -> Tensor:
        flat = inputs.flatten(0, -2)
        low = flat @ self.down.to(inputs.dtype).T
        updated = torch.addmm(self.frozen(flat), low, self.up.to(inputs.dtype).T, alpha=_SCALE)
        return updated.unflatten(0, inputs.shape[:-1])


def add_adapters(layers: nn.ModuleList, rank: int, first: int = 0) -> None:
    """Make every linear map of the layers from `first` on trainable."""
    for layer in list(layers)[first:]:
        for name, child in list(layer.named_children()):
            if isinstance(child, nn.Linear):
                setattr(layer, name, LowRank(child, rank))


def trained_weights(model: nn.Module) -> dict[str, Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


def save_adapter(model: nn.Module, path: Path, recipe: dict[str, Any]) -> None:
    """Write the trainable weights, adapters and heads alike, with the recipe that says how to use them."""
    weights = {name: weight.half().cpu().contiguous() for name, weight in trained_weights(model).items()}
    with replacing(path) as draft:
        draft.write_bytes(save(weights, metadata={"recipe": json.dumps(recipe)}))


def read_recipe(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, "pt") as file:
            return dict(json.loads((file.metadata() or {})["recipe"]))
    except (OSError, SafetensorError, KeyError) as error:
        raise EciError(f"{path} is not an adapter ({error}). Make one with `eci train`.") from error


@torch.no_grad()
def merge_adapter(model: nn.Module, path: Path) -> None:
    """Load an adapter into a model that has none. Updates are added into the weights, so they cost nothing later."""
    weights = load_file(path)
    for name, weight in weights.items():
        if name.endswith(".down"):
            owner = name.removesuffix(".down")
            frozen = model.get_parameter(f"{owner}.weight")
            up, down = (factor.to(frozen.device, torch.float32) for factor in (weights[f"{owner}.up"], weight))
            frozen.data = torch.addmm(frozen.float(), up, down, alpha=_SCALE).to(frozen.dtype)
        elif not name.endswith(".up"):
            model.get_parameter(name).copy_(weight)
