"""The models that a run learns from: an ensemble that it trains first, or a finished model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lowres_ner.files import read_json
from lowres_ner.plugin import Scorer
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.runs.job import Job
from lowres_ner.tagging.loading import load

TEACHERS = "teachers"


def members(job: Job, work: Path) -> list[tuple[Job, Path]]:
    """A job for each other member of the ensemble, and the folder to train it in."""
    return [
        (
            replace(job, recipe=resolve_recipe(method=method, seed=(job.recipe.seed + number) % 2**32)),
            work / TEACHERS / str(number),
        )
        for number, method in enumerate(job.recipe.distill.ensemble, 1)
    ]


def as_the_folds_chose(job: Job, records: Sequence[Path]) -> Job:
    """The job with only those members that most folds learned from."""
    if not records:
        return job
    chosen = [read_json(record)["training"].get("learned_from", []) for record in records]
    kept = [name for name in job.recipe.distill.ensemble if 2 * sum(name in own for own in chosen) > len(chosen)]
    return replace(job, recipe=resolve_recipe(job.recipe, {"distill.ensemble": kept}))


def teachers(job: Job, trained: Sequence[tuple[Job, Path]]) -> list[Callable[[], Scorer]]:
    if job.recipe.distill.teacher:
        return [lambda: load(job.recipe.distill.teacher).scorer]
    return [partial(member.method.load, place / "model") for member, place in trained]
