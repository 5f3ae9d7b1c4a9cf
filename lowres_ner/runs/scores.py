"""Scoring a run's model, each member on its own, and the baseline."""

import logging
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lowres_ner.corpus.reading import read
from lowres_ner.errors import LowresNerError
from lowres_ner.files import read_json
from lowres_ner.runs.assembling import Assembly
from lowres_ner.runs.folder import FOLD_MEMBERS, FOLD_PREDICTIONS, FOLD_THRESHOLD
from lowres_ner.runs.job import Job
from lowres_ner.runs.quick import quick_method, quick_recipe, train_quickly
from lowres_ner.scoring.scores import score
from lowres_ner.tagging.ensemble import pruned
from lowres_ner.tagging.manifest import Scores
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")
QUICK_SECONDS = 90


@dataclass(frozen=True)
class Folds:
    """The finished folds of a run. The final model has trained on every record, so they choose and score for it."""

    jobs: Sequence[Job]
    places: Sequence[Path]

    @property
    def threshold(self) -> float:
        return float(statistics.median(read_json(place / FOLD_THRESHOLD) for place in self.places))

    def mean_of_members(self, key: str) -> list[float]:
        """The mean "weights" or "f1" of each member. A fold of run format 1 has none."""
        found = [read_json(place / FOLD_MEMBERS)[key] for place in self.places if (place / FOLD_MEMBERS).is_file()]
        return [statistics.mean(column) for column in zip(*found, strict=True)]

    def weights(self, members: int) -> list[float]:
        return pruned(self.mean_of_members("weights") or [1.0] * members)

    @cached_property
    def predictions(self) -> list[list[Document]]:
        return [list(read(place / FOLD_PREDICTIONS, "jsonl")) for place in self.places]


def scores_alone(assembly: Assembly, number: int, folds: Folds | None) -> Scores:
    """One candidate's scores on each scored part."""
    job, found = assembly.job, {}
    for name in ("test",) if folds else ("valid", "test"):
        if gold := job.parts[name]:
            predicted = assembly.tag_alone(number, gold)
            exact, on_tokens = (score(gold, predicted, job.language, on_tokens=kind) for kind in (False, True))
            found[name] = {key: exact[key] for key in ("precision", "recall", "f1")} | {"token_f1": on_tokens["f1"]}
    if folds and (means := folds.mean_of_members("f1")):
        found = {"valid": {"f1": means[number]}} | found
    return found


def baseline(job: Job, members: Sequence[dict[str, Any]], folds: Folds | None) -> dict[str, Any]:
    """The quick method's scores: those of the member that it is, or else of one trained now, if that is quick."""
    method = quick_method()
    if not (job.recipe.baseline and method and job.splits.train) or job.recipe.method == method.name:
        return {}
    for member in members:
        if member["method"] == method.name:
            return {key: member[key] for key in ("method", "valid_f1", "test_f1")}
    if method.seconds and method.seconds(job.corpus, quick_recipe(method)) > QUICK_SECONDS:
        return {}
    log.info("Training a baseline (%s) to compare with.", method.name)
    try:
        valid_f1, test_f1 = _quick_scores(job)
        if folds:
            valid_f1 = statistics.mean(_quick_scores(fold)[1] or 0 for fold in folds.jobs)
    except (LowresNerError, OSError) as error:
        log.warning("the model is not compared with a baseline, which could not be trained (%s).", error)
        return {}
    return {"method": method.name, "valid_f1": valid_f1, "test_f1": test_f1}


def _quick_scores(job: Job) -> tuple[float | None, float | None]:
    scorer = train_quickly(job.splits.train, job.language, job.script, job.schema, job.recipe.seed).scorer
    validator, test = job.validator, job.splits.test
    valid_f1, threshold = validator.validate(scorer)
    test_f1 = validator.f1(test, validator.tag(scorer, test, threshold)) if test else None
    return valid_f1 if job.splits.valid else None, test_f1
