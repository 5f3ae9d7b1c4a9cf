"""An embedding table of which only the rows in use are trained."""

from collections.abc import Collection

import torch
from torch import nn


class PartlyFrozenEmbedding(nn.Module):
    """Half of a multilingual encoder's weights are rows that one language never uses.

    They stay in a table that the optimiser and the checkpoints never see.
    """

    frozen: torch.Tensor
    ids: torch.Tensor
    slots: torch.Tensor

    def __init__(self, original: nn.Embedding, trained: Collection[int]) -> None:
        super().__init__()
        table, ids = original.weight.detach(), torch.tensor(sorted(trained))
        slots = torch.full((len(table),), -1)
        slots[ids] = torch.arange(len(ids))
        self.padding_idx = original.padding_idx
        self.rows = nn.Parameter(table[ids])
        for name, tensor in (("frozen", table), ("ids", ids), ("slots", slots)):
            self.register_buffer(name, tensor, persistent=False)

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        slots = self.slots[input_ids]
        trained = nn.functional.embedding(slots.clamp(min=0), self.rows)
        return torch.where(slots.unsqueeze(-1) >= 0, trained, self.frozen[input_ids])

    def merged(self) -> nn.Embedding:
        """One plain table with the trained rows in their places."""
        self.frozen[self.ids] = self.rows.detach()
        table: nn.Embedding = nn.Embedding.from_pretrained(self.frozen, freeze=False, padding_idx=self.padding_idx)
        return table
