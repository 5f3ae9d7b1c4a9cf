"""The models that a run learns from: an ensemble that it trains first, or a finished model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lowres_ner.plugin import Scorer
from lowres_ner.tagging.loading import load
from lowres_ner.training.recipe import DistillSettings, resolve_recipe
from lowres_ner.workflows.job import Job

TEACHERS = "teachers"


def members(job: Job, work: Path) -> list[tuple[Job, Path]]:
    """A job for each member of the ensemble, and the folder to train it in."""
    found = []
    for number, method in enumerate(job.recipe.distill.ensemble, 1):
        alone = job.recipe.model_copy(update={"distill": DistillSettings()})
        recipe = alone if method == alone.method else resolve_recipe(settings={"method": method})
        recipe = recipe.model_copy(update={"seed": (job.recipe.seed + number) % 2**32})
        found.append((replace(job, recipe=recipe), work / TEACHERS / str(number)))
    return found


def teachers(job: Job, trained: Sequence[tuple[Job, Path]]) -> list[Callable[[], Scorer]]:
    found: list[Callable[[], Scorer]] = [partial(member.method.load, place / "model") for member, place in trained]
    if job.recipe.distill.teacher:
        found.append(lambda: load(job.recipe.distill.teacher).scorer)
    return found
