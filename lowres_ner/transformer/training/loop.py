"""The one training loop."""

import logging
import math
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
from lowres_ner.devices import device
from lowres_ner.encoding.batches import pad
from lowres_ner.errors import LowresNerError
from lowres_ner.progress import progress
from lowres_ner.recipe import TrainSettings
from lowres_ner.transformer.torch_backend import word_logits
from lowres_ner.transformer.training.checkpoints import Checkpoints, TrainState
from lowres_ner.transformer.training.hardware import release_memory, tune_memory, use_byte_dropout, uses_bf16
from lowres_ner.transformer.training.layers import layer_of
from lowres_ner.transformer.training.plan import Epochs, Step
from lowres_ner.transformer.training.tracking import Track, no_tracking

log = logging.getLogger("lowres_ner")
FIRST_LAYERS_SHARE = 0.216


def word_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The mean cross-entropy a word. Where targets mark the tags that a word may have, any of them is right."""
    if targets.dtype == torch.bool:
        return (logits.logsumexp(1) - logits.masked_fill(~targets, -torch.inf).logsumexp(1)).mean()
    return torch.nn.functional.cross_entropy(logits, targets)


@dataclass
class Trainer:
    """Trains a model in place. Its `step` is all the work of training, and is what benchmarks time."""

    model: Any
    settings: TrainSettings
    rate: float
    seed: int
    track: Track = no_tracking

    def __post_init__(self) -> None:
        tune_memory()
        self.bf16 = uses_bf16(self.settings.precision)
        # Accelerate fixes its precision for the life of a process, so autocast is entered by hand.
        self.accelerator = Accelerator(
            cpu=device() == "cpu",
            device_placement=False,
            mixed_precision="no",
            kwargs_handlers=[DistributedDataParallelKwargs(broadcast_buffers=False)],
        )
        self.device = torch.device(device())
        if self.device.type == "cpu":
            use_byte_dropout(self.model)
            # On windows this short, the CPU's fused attention is slower than plain products, backwards most of all.
            self.model.set_attn_implementation("eager")
        self.model.to(self.device)
        optimizer = torch.optim.AdamW(self._groups(), fused=True)
        self.wrapped, self.optimizer = self.accelerator.prepare(self.model, optimizer)

    def _groups(self) -> list[dict[str, Any]]:
        """The weights, by their multiple of the rate and by their decay."""
        last = self.model.config.num_hidden_layers - 1
        groups: dict[tuple[float, bool], list[torch.Tensor]] = {}
        for name, weight in self.model.named_parameters():
            layer = layer_of(name)
            depth = 0 if layer is None else (last - layer) / max(last, 1)
            scale = 2 * FIRST_LAYERS_SHARE**depth if self.settings.layerwise else 1
            groups.setdefault((scale, weight.ndim > 1), []).append(weight)
        return [
            {"params": weights, "scale": scale, "weight_decay": self.settings.weight_decay * decays}
            for (scale, decays), weights in groups.items()
        ]

    def step(self, batches: Step, number: int, total: int) -> float:
        """One update. Returns this process's mean loss a word."""
        torch.manual_seed(hash((self.seed, number, cluster.rank())))
        warmup = self.settings.warmup_steps if isinstance(self.settings.warmup_steps, int) else total // 10
        share = (number + 1) / warmup if number < warmup else (total - number) / (total - warmup)
        for group in self.optimizer.param_groups:
            group["lr"] = self.rate * share * group["scale"]
        items = batches[cluster.rank()]
        batch = pad([item.window for item in items], self.model.config.pad_token_id or 0)
        targets = torch.from_numpy(np.concatenate([item.targets for item in items])).to(self.device)
        self.wrapped.train()
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
            logits = word_logits(self.wrapped, batch, self.device)
        loss = word_loss(logits, targets)
        self.accelerator.backward(loss)
        norm = self.accelerator.clip_grad_norm_(self.model.parameters(), 1.0)
        if not math.isfinite(norm):
            raise LowresNerError(f"training diverged at step {number + 1}. Lower the rate with --set train.rate=...")
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss.item()

    def fit(self, epochs: Epochs, folder: Path, validate: Callable[[], float] | None = None) -> TrainState:
        """Train from the last checkpoint in `folder`. With `validate`, end with the weights of the best epoch."""
        checkpoints = Checkpoints(folder, self.model, self.optimizer)
        state = checkpoints.resume()
        if len(set(cluster.gather(state.step))) > 1:
            raise LowresNerError(f"{folder}: the processes see different checkpoints. Put --out on a shared disk.")
        steps, ends = list(chain.from_iterable(epochs)), list(accumulate(map(len, epochs)))
        if state.step:
            log.info("Resuming from step %d of %d.", state.step, len(steps))
        release_memory()
        saved = time.monotonic()
        with progress("Training", len(steps), done=state.step) as advance:
            for number in range(state.step, len(steps)):
                started = time.monotonic()
                state.losses.append(self.step(steps[number], number, len(steps)))
                state.step += 1
                state.seconds += time.monotonic() - started
                self.track({"loss": state.losses[-1]}, state.step)
                advance()
                if validate and state.step in ends:
                    self.model.eval()
                    f1 = validate()
                    if f1 >= max((earlier["valid_f1"] for earlier in state.history), default=0):
                        checkpoints.save_best()
                    self._close_epoch(state, f1, len(epochs))
                overdue = cluster.gather(time.monotonic() - saved >= self.settings.checkpoint_seconds)[0]
                if overdue or state.step in ends:
                    checkpoints.save(state)
                    saved = time.monotonic()
        self.accelerator.free_memory()
        self.optimizer.state.clear()
        release_memory()
        self.model.eval()
        if validate and steps:
            checkpoints.restore_best()
        return state

    def _close_epoch(self, state: TrainState, f1: float, epochs: int) -> None:
        epoch, loss = len(state.history) + 1, float(np.mean(state.losses))
        state.history.append({"step": state.step, "epoch": epoch, "loss": loss, "valid_f1": f1})
        state.losses.clear()
        self.track({"valid_f1": f1}, state.step)
        log.info("Epoch %d of %d: loss %.3f, validation F1 %.1f", epoch, epochs, loss, 100 * f1)
