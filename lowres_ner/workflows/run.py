"""`run`: from a corpus to a trained, scored and reported model."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.corpus.loading import load_splits
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, read_json
from lowres_ner.plugin import Splits, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import Recipe
from lowres_ner.runs.folder import METRICS, working_on
from lowres_ner.runs.job import Job
from lowres_ner.runs.preparing import prepare
from lowres_ner.runs.stages import carry_out

log = logging.getLogger("lowres_ner")


@dataclass(frozen=True)
class RunResult:
    folder: Path
    metrics: dict[str, Any]

    def __fspath__(self) -> str:
        return str(self.folder)


def run(
    lang: str,
    encoder: StrPath | None = None,
    *,
    data: StrPath | Splits | None = None,
    train: StrPath | None = None,
    valid: StrPath | None = None,
    test: StrPath | None = None,
    text: StrPath | Sequence[StrPath] = (),
    format: str | None = None,
    recipe: StrPath | Recipe = "default",
    settings: Mapping[str, Any] | None = None,
    schema: StrPath | None = None,
    seed: int | None = None,
    folds: int | None = None,
    out: StrPath | None = None,
    force: bool = False,
) -> RunResult:
    """Train a tagger into the folder `out`, or continue the same run there if it was cut short."""
    language = registry.languages.find(lang)
    resolved = resolve_recipe(recipe, settings, encoder=encoder, seed=seed)
    data = load_splits(language, data, train, valid, test, seed=resolved.seed, format=format)
    job = prepare(language, data, text, resolved, schema)
    if folds is not None and not 2 <= folds <= len(data.train):
        raise UsageError(f"--folds is {folds}. Give a number from 2 to the {len(data.train)} training records.")
    folder = Path(out) if out is not None else _default_folder(job, recipe)
    if data.starter:
        _explain_starter(job)
    with working_on(folder, job.identity | {"folds": folds}, force) as work:
        carry_out(job, work, folds)
    return RunResult(folder, read_json(folder / METRICS))


def _default_folder(job: Job, recipe: StrPath | Recipe) -> Path:
    preset = "" if isinstance(recipe, Recipe) or recipe == "default" else Path(recipe).stem
    parts = (job.language.code, Path(job.recipe.encoder).name, Path(job.splits.name).stem, preset)
    return Path("runs") / "-".join(re.sub(r"[^\w.]+", "-", part) for part in parts if part)


def _explain_starter(job: Job) -> None:
    log.warning("this is the starter corpus: model-written demonstration data. Its scores say nothing of real text.")
    for name, dataset in registry.datasets.items():
        if dataset.language == job.language.code and dataset.files:
            choice = f"--encoder {job.recipe.encoder}" if job.recipe.encoder else f"--recipe {job.recipe.method}"
            log.warning("for real data, run: lowres-ner run --lang %s %s --data %s", job.language.code, choice, name)
