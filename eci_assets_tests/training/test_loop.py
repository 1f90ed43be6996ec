import copy

import pytest
import torch
from torch import nn

from eci_assets.training.adapter import add_adapters, merge_adapter, save_adapter
from eci_assets.training.loop import fit

INPUTS = torch.linspace(-1, 1, 32).reshape(8, 4)


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Sequential(nn.Linear(4, 4), nn.Dropout(0.2))).requires_grad_(False)


def train(model, checkpoint, stop_at=None):
    def loss(step):
        if step == stop_at:
            raise KeyboardInterrupt
        return model(INPUTS).pow(2).mean()

    fit(model, range(12), loss, learning_rate=0.05, checkpoint=checkpoint, description="test", checkpoint_seconds=0)
    return model


def adapted():
    model = network()
    add_adapters(model, rank=2)
    return model


def test_an_interrupted_training_ends_as_an_unbroken_one(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(adapted(), tmp_path / "a", stop_at=7)
    resumed = train(adapted(), tmp_path / "a", stop_at=3)
    assert torch.equal(resumed(INPUTS), train(adapted(), tmp_path / "b")(INPUTS))


def test_a_merged_adapter_computes_what_was_trained(tmp_path):
    trained, plain = train(adapted(), tmp_path / "a"), network().eval()
    untrained = copy.deepcopy(plain)
    save_adapter(trained, tmp_path / "adapter", {})
    merge_adapter(plain, tmp_path / "adapter")
    assert torch.allclose(plain(INPUTS), trained(INPUTS), atol=1e-2)
    assert not torch.allclose(plain(INPUTS), untrained(INPUTS), atol=1e-2)
