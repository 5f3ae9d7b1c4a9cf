"""Cells: one run each, in a folder named after everything that decides its result."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from lowres_ner.benchmarking.naming import deciding_settings
from lowres_ner.benchmarking.rows import Row
from lowres_ner.corpus.loading import load_splits
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import digest, digest_files, read_json
from lowres_ner.plugin import Splits, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import Recipe
from lowres_ner.report.summary import is_exact
from lowres_ner.scoring.analysis import MODE

FINISHED, FAILED, NOT_RUN = "finished", "failed", "not run"


@dataclass
class Cell:
    """Without a `recipe` it is not to be trained: it is a run made elsewhere, or its data cannot be read."""

    row: Row
    seed: int | None
    folder: Path | None
    splits: Splits | None = None
    recipe: Recipe | None = None
    problem: tuple[str, str] | None = None

    @property
    def title(self) -> str:
        return f"{self.row.name} on {self.row.corpus}, seed {self.seed}"

    @property
    def metrics(self) -> dict[str, Any] | None:
        """A run's metrics, if it is finished."""
        if self.folder and (self.folder / "metrics.json").is_file():
            return dict(read_json(self.folder / "metrics.json"))
        return None

    @property
    def is_older(self) -> bool:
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


class Planner:
    """Turns rows into cells, reading each corpus and hashing each file once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._corpus, self._contents = cache(_corpus), cache(_contents)

    def cells(self, row: Row) -> Iterator[Cell]:
        if row.runs:
            cells = [self._existing(row, Path(run)) for run in row.runs]
            if len({cell.is_older for cell in cells if cell.metrics}) > 1:
                raise UsageError(
                    f'the runs of "{row.name}" are of releases that split and score in different ways. '
                    "Give each release's runs a row of their own."
                )
            yield from cells
        else:
            yield from (self._planned(row, seed) for seed in row.seeds)

    def _existing(self, row: Row, folder: Path) -> Cell:
        cell = Cell(row, None, folder)
        if not (metrics := cell.metrics):
            cell.problem = NOT_RUN, f"{folder} holds no finished run."
            return cell
        cell.seed = metrics["seed"]
        corpus = self._corpus(row.arguments["lang"], row.arguments["data"], cell.seed)
        cell.splits = None if isinstance(corpus, str) else corpus[0]
        return cell

    def _planned(self, row: Row, seed: int) -> Cell:
        arguments = row.arguments
        chosen = {"seed": seed} | ({"encoder": arguments["encoder"]} if arguments["encoder"] else {})
        recipe = resolve_recipe(arguments["recipe"], arguments["settings"] | chosen)
        corpus = self._corpus(arguments["lang"], arguments["data"], seed)
        if isinstance(corpus, str):
            return Cell(row, seed, None, problem=(FAILED, corpus))
        files = [*arguments["text"], arguments["schema"], recipe.vocab.word_list, recipe.distill.teacher]
        if recipe.encoder.lower() not in registry.encoders:
            files.append(recipe.encoder)
        identity = [
            registry.languages.find(arguments["lang"]).spec.model_dump(),
            MODE,
            corpus[1],
            deciding_settings(recipe, arguments["recipe"]),
            [self._contents(name) for name in files if name],
        ]
        code = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:10]
        parts = [corpus[0].name, recipe.encoder, arguments["recipe"], f"seed{seed}"]
        name = "-".join(slug(part) for part in parts if part)
        return Cell(row, seed, self._folder / f"{name}-{code}", corpus[0], recipe)


def slug(name: str) -> str:
    """A file's or a system's name as part of a folder's."""
    return re.sub(r"\W+", "_", Path(name).stem)[:24]


def _corpus(lang: str, data: str | None, seed: int) -> tuple[Splits, str] | str:
    """The splits and their hash, or why they cannot be read."""
    try:
        splits = load_splits(registry.languages.find(lang), data, seed=seed)
    except DataError as error:
        return str(error)
    return splits, digest(
        [number, document.text, [(span.start, span.end, span.label) for span in document.entities], document.tokens]
        for number, part in enumerate((splits.train, splits.valid, splits.test))
        for document in part
    )


def _contents(name: str) -> str:
    """A hash of a file or a folder. A name that is neither stands for itself."""
    path = Path(name)
    if not path.exists():
        return name
    return digest_files(filter(Path.is_file, sorted(path.rglob("*")) if path.is_dir() else [path]))
