"""Settling a job's recipes, and how long it will take."""

import logging
from dataclasses import replace

from lowres_ner import cluster
from lowres_ner.errors import EncoderUnavailable
from lowres_ner.recipe import Recipe
from lowres_ner.runs.job import Job

log = logging.getLogger("lowres_ner")
# The starter corpus is easy, and a first run should be short.
STARTER_EPOCHS = 3
# Of a budget of minutes, the ensemble's other members may take this share.
MEMBERS_SHARE = 1 / 3


def settle(job: Job) -> Job:
    """The job with every "auto" resolved, by each method's `prepare` step. All processes get the first one's result."""
    recipe, members = cluster.on_first(lambda: _settled(job))
    return replace(job, recipe=recipe, members=members)


def _settled(job: Job) -> tuple[Recipe, list[Recipe]]:
    recipe = job.recipe
    if job.splits.starter and recipe.train.epochs == "auto":
        recipe = recipe.updated({"train.epochs": STARTER_EPOCHS})
    members = list(map(_prepared_member, recipe.ensemble.members, job.member_jobs().values()))
    if (minutes := recipe.train.minutes) == "unlimited":
        return _prepared(job, recipe), members
    budget, spent, kept = 60 * minutes / _trainings(job), 0.0, {}
    for name, member in zip(recipe.ensemble.members, members, strict=True):
        if spent + (own := _seconds(replace(job, recipe=member)) or 0) <= MEMBERS_SHARE * budget:
            kept[name], spent = member, spent + own
        else:
            log.info("The member %s is left out, as it would take too much of the %g minutes.", name, minutes)
    recipe = _prepared(job, recipe.updated({"train.minutes": (budget - spent) / 60}))
    return recipe.updated({"train.minutes": minutes, "ensemble.members": list(kept)}), list(kept.values())


def _prepared(job: Job, recipe: Recipe) -> Recipe:
    return job.method.prepare(job.corpus, recipe) if job.method.prepare else recipe


def _prepared_member(name: str, member: Job) -> Recipe:
    try:
        return _prepared(member, member.recipe)
    except EncoderUnavailable as error:
        raise EncoderUnavailable(
            f'{error} The member "{name}" needs it: in ensemble.members, leave that out or write RECIPE:FOLDER.'
        ) from error


def _seconds(job: Job) -> float | None:
    return job.method.seconds(job.corpus, job.recipe) if job.method.seconds else None


def _trainings(job: Job) -> int:
    return 1 + (job.folds or job.refit)


def announce_time(job: Job) -> None:
    if not log.isEnabledFor(logging.INFO) or (own := _seconds(job)) is None:
        return
    seconds = _trainings(job) * (own + sum(_seconds(member) or 0 for member in job.member_jobs().values()))
    log.info("Expected time: %s.", f"about {round(seconds / 60)} minutes" if seconds >= 90 else "a minute or less")
