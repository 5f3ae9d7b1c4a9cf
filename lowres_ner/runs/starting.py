"""From a request to a finished run."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.files import StrPath, read_json
from lowres_ner.plugin import registry
from lowres_ner.recipe import Recipe
from lowres_ner.runs.folder import METRICS, working_on
from lowres_ner.runs.job import Job
from lowres_ner.runs.migration import continued_job
from lowres_ner.runs.preparing import read_job
from lowres_ner.runs.request import Request
from lowres_ner.runs.settling import settle
from lowres_ner.runs.stages import run_stages

log = logging.getLogger("lowres_ner")


@dataclass(frozen=True)
class RunResult:
    """A finished run: its `folder`, and what its metrics.json holds. It can stand wherever a model's path can."""

    folder: Path
    metrics: dict[str, Any]

    def __fspath__(self) -> str:
        return str(self.folder)


def start_run(request: Request, out: StrPath | None, force: bool) -> RunResult:
    job = read_job(request)
    folder = Path(out) if out is not None else _default_folder(job, request.recipe)
    job = continued_job(request, folder, force) or settle(job)
    if job.splits.starter:
        _explain_starter(job)
    with working_on(folder, job, request.choices, force) as (job, work):
        run_stages(job, work)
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
