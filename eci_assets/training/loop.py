"""The one training loop: seeded, with progress, and resumable after a kill."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from eci_assets.atomic import replacing
from eci_assets.models.batching import length_batches
from eci_assets.progress import progress
from eci_assets.training.adapter import trained_weights

Batch = TypeVar("Batch")


def shuffled_batches(lengths: Sequence[int], batch_tokens: int, seed: int) -> list[list[int]]:
    """One epoch: batches of like length, in random order."""
    generator = random.Random(seed)
    order = generator.sample(range(len(lengths)), len(lengths))
    batches = length_batches([lengths[position] for position in order], batch_tokens)
    generator.shuffle(batches)
    return [[order[position] for position in batch] for batch in batches]


def fit(
    model: nn.Module,
    batches: Sequence[Batch],
    loss: Callable[[Batch], Tensor],
    *,
    learning_rate: float,
    checkpoint: Path,
    description: str,
    seed: int = 0,
    checkpoint_seconds: float = 60,
) -> None:
    """Take one AdamW step for each batch, with a linear warm-up and decay.

    An existing `checkpoint` is continued, so its name must come from a digest of the data and the recipe.
    """
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=learning_rate, fused=True)
    start = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        start = saved["step"]

    warm_up, saved_at = max(1, len(batches) // 16), time.monotonic()
    model.train()
    with progress(description, len(batches) - start) as advance:
        for step in range(start, len(batches)):
            # Seeding each step makes a resumed run draw the same dropout as an unbroken one.
            torch.manual_seed(seed * 1_000_003 + step)
            share = min((step + 1) / warm_up, (len(batches) - step) / max(1, len(batches) - warm_up))
            optimizer.param_groups[0]["lr"] = learning_rate * share
            loss(batches[step]).backward()
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            advance(1)
            if time.monotonic() - saved_at > checkpoint_seconds:
                state = {"weights": trained_weights(model), "optimizer": optimizer.state_dict(), "step": step + 1}
                with replacing(checkpoint) as draft, draft.open("wb") as file:
                    torch.save(state, file)
                saved_at = time.monotonic()
    model.eval()
    checkpoint.unlink(missing_ok=True)
