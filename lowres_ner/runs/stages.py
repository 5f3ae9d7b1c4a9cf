"""The stages of a run. Each leaves a file that says it is done, so a repeated command goes on from there."""

import logging
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lowres_ner import cluster
from lowres_ner.corpus.writing import write
from lowres_ner.files import read_json, remove, write_json
from lowres_ner.plugin import TrainingRecord
from lowres_ner.runs.folder import METRICS
from lowres_ner.runs.folds import fold_jobs, with_all_records
from lowres_ner.runs.job import Job
from lowres_ner.runs.results import FOLD_PREDICTIONS, FOLD_THRESHOLD, write_results
from lowres_ner.runs.teachers import TEACHERS, as_the_folds_chose, members, teachers

log = logging.getLogger("lowres_ner")
TRAINED = "trained.json"


def carry_out(job: Job, work: Path, folds: int | None) -> None:
    if cluster.on_first((work / METRICS).exists):
        return
    job = with_all_records(job) if folds else job
    folded = [(fold, work / f"fold-{number}") for number, fold in enumerate(fold_jobs(job, folds), 1)] if folds else []
    for fold, folder in folded:
        _run_fold(fold, folder)
    trained = _train(as_the_folds_chose(job, [folder / TRAINED for _, folder in folded]), work)
    cluster.on_first(lambda: write_results(job, work, trained, folded))


def _train(job: Job, work: Path) -> dict[str, Any]:
    done, folder, ensemble = work / TRAINED, work / "model", members(job, work)

    def train() -> TrainingRecord:
        folder.mkdir(parents=True, exist_ok=True)
        return job.method.train(replace(job.corpus, teachers=teachers(job, ensemble)), job.recipe, folder)

    if not cluster.on_first(done.exists):
        taught = []
        for number, (member, place) in enumerate(ensemble, 1):
            log.info("Teacher %d of %d: %s.", number, len(ensemble), member.recipe.method)
            taught.append(_train(member, place)["training"]["seconds"])
        started = time.monotonic()
        record = train() if job.method.distributed else cluster.on_first(train)
        # A resumed run knows the time of its earlier steps only from the method.
        seconds = max(time.monotonic() - started, record.details.get("step_seconds", 0))
        training = {"seconds": seconds + sum(taught), **record.details}
        if "words_seen" in training:
            training["words_per_second"] = training["words_seen"] / seconds
        cluster.on_first(lambda: write_json(done, {"history": record.history, "training": training}))
    for spent in (folder / "checkpoint", work / TEACHERS):
        cluster.on_first(partial(remove, spent))
    return dict(read_json(done))


def _run_fold(job: Job, work: Path) -> None:
    def finish() -> None:
        scorer = job.method.load(work / "model")
        write_json(work / FOLD_THRESHOLD, threshold := job.validate(scorer)[1])
        write(job.tag(scorer, job.splits.test, threshold), work / FOLD_PREDICTIONS)
        remove(work / "model")

    if not cluster.on_first((work / FOLD_PREDICTIONS).exists):
        log.info("Cross-validation: %s.", work.name)
        _train(job, work)
        cluster.on_first(finish)
