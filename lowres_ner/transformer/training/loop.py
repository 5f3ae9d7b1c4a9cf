"""The one training loop."""

import logging
import math
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from lowres_ner import cluster
from lowres_ner.encoding.batches import pad
from lowres_ner.errors import LowresNerError
from lowres_ner.progress import progress
from lowres_ner.recipe import TrainSettings
from lowres_ner.transformer.torch_backend import word_logits
from lowres_ner.transformer.training.checkpoints import Checkpoints, Position
from lowres_ner.transformer.training.hardware import release_memory, tune_memory, use_byte_dropout, uses_bf16
from lowres_ner.transformer.training.plan import Epochs, Step

log = logging.getLogger("lowres_ner")
FIRST_LAYERS_SHARE = 0.216


@dataclass
class Trainer:
    """Trains a model in place. Its `step` is all the work of training, and is what benchmarks time."""

    model: Any
    settings: TrainSettings
    rate: float
    seed: int

    def __post_init__(self) -> None:
        tune_memory()
        self.bf16 = uses_bf16(self.settings.precision)
        # Accelerate fixes its precision for the life of a process, so autocast is entered by hand.
        self.accelerator = Accelerator(
            cpu=not torch.cuda.is_available(),
            mixed_precision="no",
            kwargs_handlers=[DistributedDataParallelKwargs(broadcast_buffers=False)],
        )
        if self.accelerator.device.type == "cpu":
            use_byte_dropout(self.model)
            # On windows this short, the CPU's fused attention is slower than plain products, backwards most of all.
            self.model.set_attn_implementation("eager")
        self.model.to(self.accelerator.device)
        optimizer = torch.optim.AdamW(self._groups(), fused=True)
        self.wrapped, self.optimizer = self.accelerator.prepare(self.model, optimizer)

    def _groups(self) -> list[dict[str, Any]]:
        """The weights, by their multiple of the rate and by their decay."""
        last = self.model.config.num_hidden_layers - 1
        groups: dict[tuple[float, bool], list[torch.Tensor]] = {}
        for name, weight in self.model.named_parameters():
            layer = re.search(r"\.layers?\.(\d+)\.", name)
            depth = (last - int(layer[1])) / max(last, 1) if layer else 0
            scale = 2 * FIRST_LAYERS_SHARE**depth if self.settings.layerwise else 1
            groups.setdefault((scale, weight.ndim > 1), []).append(weight)
        return [
            {"params": weights, "scale": scale, "weight_decay": self.settings.weight_decay * decays}
            for (scale, decays), weights in groups.items()
        ]

    def step(self, batches: Step, number: int, total: int) -> float:
        """One update. Returns this process's mean loss a word."""
        torch.manual_seed(hash((self.seed, number, cluster.rank())))
        warmup = total // 10 if self.settings.warmup_steps == "auto" else self.settings.warmup_steps
        share = (number + 1) / warmup if number < warmup else (total - number) / (total - warmup)
        for group in self.optimizer.param_groups:
            group["lr"] = self.rate * share * group.get("scale", 1)  # The first release's checkpoints have none.
        items, device = batches[cluster.rank()], self.accelerator.device
        batch = pad([item.window for item in items], self.model.config.pad_token_id or 0)
        targets = torch.from_numpy(np.concatenate([item.targets for item in items])).to(device)
        self.wrapped.train()
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bf16):
            logits = word_logits(self.wrapped, batch, device)
        loss = torch.nn.functional.cross_entropy(logits, targets)
        self.accelerator.backward(loss)
        norm = self.accelerator.clip_grad_norm_(self.model.parameters(), 1.0)
        if not math.isfinite(norm):
            raise LowresNerError(f"training diverged at step {number + 1}. Lower the rate with --set train.rate=...")
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.item()

    def fit(
        self, epochs: Epochs, folder: Path, validate: Callable[[], float] | None = None, to_beat: float | None = None
    ) -> Position:
        """Train from the last checkpoint in `folder`. With `validate`, end with the weights of the best epoch.

        `to_beat` is the validation F1 of the weights as they are now, which stay if no epoch is as good.
        """
        checkpoints = Checkpoints(folder, self.model, self.optimizer)
        position = checkpoints.resume()
        if len(set(cluster.gather(position.step))) > 1:
            raise LowresNerError(f"{folder}: the processes see different checkpoints. Put --out on a shared disk.")
        steps, ends = list(chain.from_iterable(epochs)), list(accumulate(map(len, epochs)))
        if position.step:
            log.info("Resuming from step %d of %d.", position.step, len(steps))
        elif to_beat is not None:
            checkpoints.save_best()
        release_memory()
        saved = time.monotonic()
        with progress("Training", len(steps), done=position.step) as advance:
            for number in range(position.step, len(steps)):
                started = time.monotonic()
                position.losses.append(self.step(steps[number], number, len(steps)))
                position.step += 1
                position.seconds += time.monotonic() - started
                advance()
                if validate and position.step in ends:
                    self.model.eval()
                    f1 = validate()
                    if f1 >= max([to_beat or 0, *(earlier["valid_f1"] for earlier in position.history)]):
                        checkpoints.save_best()
                    self._close_epoch(position, f1, len(epochs))
                overdue = cluster.gather(time.monotonic() - saved >= self.settings.checkpoint_seconds)[0]
                if overdue or position.step in ends:
                    checkpoints.save(position)
                    saved = time.monotonic()
        self.accelerator.free_memory()
        self.optimizer.state.clear()
        release_memory()
        self.model.eval()
        if validate and steps:
            checkpoints.restore_best()
        return position

    @staticmethod
    def _close_epoch(position: Position, f1: float, epochs: int) -> None:
        epoch, loss = len(position.history) + 1, float(np.mean(position.losses))
        position.history.append({"step": position.step, "epoch": epoch, "loss": loss, "valid_f1": f1})
        position.losses.clear()
        log.info("Epoch %d of %d: loss %.3f, validation F1 %.1f", epoch, epochs, loss, 100 * f1)
