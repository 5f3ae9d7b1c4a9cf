"""What a killed run needs in order to go on."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch

from lowres_ner import cluster
from lowres_ner.errors import DataError, WriteError
from lowres_ner.files import staged


@dataclass
class TrainState:
    """How far training has come. Random numbers are seeded by the step, so they need no saving."""

    step: int = 0
    seconds: float = 0.0
    losses: list[float] = field(default_factory=list)
    history: list[dict[str, float]] = field(default_factory=list)


class Checkpoints:
    def __init__(self, folder: Path, model: Any, optimizer: Any) -> None:
        self._last, self._best = folder / "last.pt", folder / "best.pt"
        self._model, self._optimizer = model, optimizer

    def save(self, position: TrainState) -> None:
        state = {"model": self._model.state_dict(), "optimizer": self._optimizer.state_dict()}
        cluster.on_first(lambda: _write(self._last, state | {"position": asdict(position)}))

    def resume(self) -> TrainState:
        if not self._last.is_file():
            return TrainState()
        state = _read(self._last)
        try:
            self._model.load_state_dict(state["model"])
            self._optimizer.load_state_dict(state["optimizer"])
        except (LookupError, RuntimeError, ValueError) as error:
            message = "this checkpoint is of another model. Restore the encoder, or delete its folder to start anew."
            raise DataError(message, self._last) from error
        return TrainState(**state["position"])

    def save_best(self) -> None:
        cluster.on_first(lambda: _write(self._best, self._model.state_dict()))

    def restore_best(self) -> None:
        self._model.load_state_dict(_read(self._best))


def _write(path: Path, state: object) -> None:
    with staged(path) as scratch:
        try:
            torch.save(state, scratch)
        except RuntimeError as error:  # This is how torch reports a failed write.
            raise WriteError(
                f"{path}: the checkpoint could not be written. Free some disk space and repeat the command."
            ) from error


def _read(path: Path) -> Any:
    try:
        return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # zip, pickle and torch each have their own kinds.
        raise DataError("this checkpoint is damaged. Delete its folder to train from the start.", path) from error
