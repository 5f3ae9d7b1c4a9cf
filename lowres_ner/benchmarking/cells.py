"""A cell of the grid: one run of one row, with one seed."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.benchmarking.rows import Row
from lowres_ner.files import read_json
from lowres_ner.plugin import Splits
from lowres_ner.recipe import Recipe
from lowres_ner.report.summary import is_exact
from lowres_ner.runs.folder import METRICS

FINISHED, FAILED, NOT_RUN = "finished", "failed", "not run"


@dataclass(frozen=True)
class Cell:
    row: Row
    seed: int | None
    folder: Path | None
    splits: Splits | None = None
    recipe: Recipe | None = None
    """Its settled recipe. Without one it is not to be trained: it was made elsewhere, or has a `problem`."""
    asked: Recipe | None = None
    """Its recipe before any "auto" is resolved."""
    data_hashes: Mapping[str, str] | None = None
    problem: tuple[str, str] | None = None
    """Its status and the reason, if it cannot be run."""
    name: str = ""
    """Its folder's name before the hash."""
    seconds: float = 0.0
    """The time that its methods expect to train."""
    settled_otherwise: bool = False
    """It was trained by another release or on another machine, and is only shown."""

    @property
    def title(self) -> str:
        return f"{self.row.name} on {self.row.corpus}, seed {self.seed}"

    @property
    def metrics(self) -> dict[str, Any] | None:
        """A run's metrics, if it is finished."""
        if self.folder and (self.folder / METRICS).is_file():
            return dict(read_json(self.folder / METRICS))
        return None

    @property
    def is_waiting(self) -> bool:
        return bool(self.recipe and not self.metrics)

    @property
    def is_format_1(self) -> bool:
        """Whether it was finished by a release whose F1 was the token score."""
        metrics = self.metrics or {}
        return any(not is_exact(metrics[part]) for part in ("valid", "test") if metrics.get(part))

    @property
    def problem_file(self) -> Path:
        return Path(f"{self.folder}.problem.json")

    def state(self) -> tuple[str, str]:
        """Its status, and the reason if it is not finished."""
        if self.problem:
            return self.problem
        if self.metrics:
            return FINISHED, ""
        if self.problem_file.is_file():
            problem = read_json(self.problem_file)
            return problem["status"], problem["reason"]
        return NOT_RUN, ""
