"""A backbone with a classification layer, and optionally two layers of dual cross-attention between them.

The paper does not say which two representations attend to each other. Here they are the output of the backbone's
last layer and that of its middle one.
"""

from typing import Any

import torch
from torch import Tensor, nn

CROSS_ATTENTION_LAYERS = 2
DROPOUT = 0.1


class CrossAttention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(width, heads, dropout=DROPOUT, batch_first=True)
        self.norm = nn.LayerNorm(width)

    def forward(self, queries: Tensor, other: Tensor, padding: Tensor) -> Tensor:
        return self.norm(queries + self.attention(queries, other, other, padding, need_weights=False)[0])


class SentenceClassifier(nn.Module):
    def __init__(self, backbone: Any, cross_attention: bool) -> None:
        super().__init__()
        self.backbone = backbone
        width, heads = backbone.config.hidden_size, backbone.config.num_attention_heads
        layers = CROSS_ATTENTION_LAYERS if cross_attention else 0
        self.last_to_middle = nn.ModuleList(CrossAttention(width, heads) for _ in range(layers))
        self.middle_to_last = nn.ModuleList(CrossAttention(width, heads) for _ in range(layers))
        self.classify = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(2 * width if layers else width, 1))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """The logit that each sentence is causal."""
        states = self.backbone(
            input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=True
        ).hidden_states
        last, middle, padding = states[-1], states[len(states) // 2], attention_mask == 0
        for forth, back in zip(self.last_to_middle, self.middle_to_last, strict=True):
            last, middle = forth(last, middle, padding), back(middle, last, padding)
        first_token = torch.cat([last[:, 0], middle[:, 0]], dim=-1) if self.last_to_middle else last[:, 0]
        return self.classify(first_token)[:, 0].float()
