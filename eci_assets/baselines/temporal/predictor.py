"""The temporal predictor: an encoder that reads `u <mask> v` and fills the mask with a relation."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from eci_assets.baselines.temporal.encoders import load_encoder, padded
from eci_assets.errors import EciError
from eci_assets.models.batching import length_batches
from eci_assets.models.hardware import Hardware
from eci_assets.training.adapter import merge_adapter, read_recipe

BEFORE, AFTER, UNRELATED = range(3)
EVENT_TOKENS = 60

# The ids of `u <mask> v`, and the place of the mask.
Encoded = tuple[list[int], int]


class TemporalPredictor(nn.Module):
    def __init__(self, backbone: str, layers: int, hardware: Hardware) -> None:
        super().__init__()
        self.hardware = hardware
        self.tokenizer, self.encoder = load_encoder(backbone, hardware, "AutoModel", layers)
        self.head = nn.Linear(4 * self.encoder.config.hidden_size, 3, device=hardware.torch_device())

    @classmethod
    def load(cls, adapter: Path, hardware: Hardware) -> "TemporalPredictor":
        recipe = read_recipe(adapter)
        if "order_accuracy" not in recipe:
            raise EciError(f"{adapter} is not a temporal predictor. Make one with `eci train temporal`.")
        predictor = cls(recipe["backbone"], recipe["layers"], hardware)
        merge_adapter(predictor, adapter)
        return predictor.eval()

    def encode(self, pairs: Sequence[tuple[str, str]]) -> list[Encoded]:
        tokenizer, texts = self.tokenizer, list({text for pair in pairs for text in pair})
        tokens = tokenizer(texts, add_special_tokens=False, truncation=True, max_length=EVENT_TOKENS)
        ids = dict(zip(texts, tokens["input_ids"], strict=True))
        start, mask, end = tokenizer.cls_token_id, tokenizer.mask_token_id, tokenizer.sep_token_id
        return [([start, *ids[first], mask, *ids[second], end], len(ids[first]) + 1) for first, second in pairs]

    def forward(self, batch: Sequence[Encoded]) -> Tensor:
        inputs = padded(self.tokenizer, [ids for ids, _ in batch], self.encoder.device)
        masks = torch.tensor([place for _, place in batch], device=self.encoder.device)
        offsets = torch.arange(inputs["input_ids"].shape[1], device=masks.device) - masks[:, None]
        if getattr(self.encoder.config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = (offsets > 0).long()
        states = self.encoder(**inputs).last_hidden_state.float()
        # From the mask alone, a small encoder learns little about order in minutes. So the head sees both sides too.
        parts = torch.stack([offsets == 0, offsets < 0, (offsets > 0) & inputs["attention_mask"]], dim=1).float()
        mask, first, second = (parts @ states / parts.sum(-1, keepdim=True)).unbind(1)
        return self.head(torch.cat([mask, first, second, first * second], dim=-1))

    @torch.inference_mode()
    def relations(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """For each (u, v), the probabilities that u is before, after and unrelated to v."""
        encoded, probabilities = self.encode(pairs), torch.zeros(len(pairs), 3)
        for batch in length_batches([len(ids) for ids, _ in encoded], self.hardware.batch_tokens):
            probabilities[batch] = self([encoded[position] for position in batch]).softmax(-1).cpu()
        return probabilities

    def precedence(self, pairs: Sequence[tuple[str, str]]) -> Tensor:
        """For each (u, v), the probabilities that u precedes v and that it follows, each asked both ways round."""
        forward, backward = self.relations([*pairs, *((second, first) for first, second in pairs)]).chunk(2)
        return (forward[:, [BEFORE, AFTER]] + backward[:, [AFTER, BEFORE]]) / 2
