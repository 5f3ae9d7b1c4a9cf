"""Scoring windows with torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from lowres_ner import devices
from lowres_ner.encoding.batches import Batch, group, pad
from lowres_ner.encoding.windows import Scores, Window
from lowres_ner.transformer.encoder import Pretrained


def word_logits(model: Any, batch: Batch, device: torch.device) -> torch.Tensor:
    """The logits at each word's first piece, window after window."""
    ids, mask, firsts = (torch.from_numpy(array).to(device) for array in (batch.ids, batch.mask, batch.firsts))
    logits: torch.Tensor = model(input_ids=ids, attention_mask=mask).logits
    return logits.flatten(0, 1)[firsts].float()


class TorchBackend:
    def __init__(self, model: Any, bf16: bool = False) -> None:
        self.model, self.bf16 = model, bf16

    @classmethod
    def open(cls, name: str) -> "TorchBackend":
        model = Pretrained(name).model().eval()
        if (place := devices.device()) != "cpu":
            model = model.half().to(place)
        return cls(model)

    def __call__(self, windows: Sequence[Window]) -> list[Scores]:
        device = next(self.model.parameters()).device
        lengths = [len(window.ids) for window in windows]
        scores: dict[int, Scores] = {}
        with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=self.bf16):
            for members in group(range(len(windows)), lengths, pieces=1024 if device.type == "cpu" else 16_384):
                batch = pad([windows[index] for index in members], self.model.config.pad_token_id or 0)
                logits = word_logits(self.model, batch, device).cpu().numpy()
                ends = np.cumsum([len(windows[index].firsts) for index in members])
                scores.update(zip(members, np.split(logits, ends[:-1]), strict=True))
        return [scores[index] for index in range(len(windows))]
