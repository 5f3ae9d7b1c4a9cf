"""The stages of a run. Each leaves a file that says it is done, so a repeated command goes on from there."""

import logging
import time
from functools import partial
from pathlib import Path

from lowres_ner import cluster
from lowres_ner.corpus.writing import write
from lowres_ner.files import remove, write_json
from lowres_ner.plugin import TrainingRecord
from lowres_ner.runs.assembling import Assembly, Candidate, candidates
from lowres_ner.runs.folder import FOLD_MEMBERS, FOLD_PREDICTIONS, FOLD_THRESHOLD, METRICS, TRAINED
from lowres_ner.runs.folds import with_folds
from lowres_ner.runs.job import Job
from lowres_ner.runs.results import write_results
from lowres_ner.runs.settling import announce_time

log = logging.getLogger("lowres_ner")


def run_stages(job: Job, work: Path) -> None:
    if cluster.on_first((work / METRICS).exists):
        return
    announce_time(job)
    job, folds = with_folds(job)
    folded = [(fold, work / f"fold-{number}") for number, fold in enumerate(folds, 1)]
    for fold, place in folded:
        if not cluster.on_first((place / FOLD_PREDICTIONS).exists):
            log.info("Cross-validation: %s." if job.folds else "Scoring the validation part first (%s).", place.name)
            _train_all(fold, place)
            cluster.on_first(partial(_score_fold, fold, place))
    _train_all(job, work)
    cluster.on_first(lambda: write_results(job, work, folded))


def _train_all(job: Job, work: Path) -> None:
    first, *others = candidates(job, work)
    for candidate in (*others, first):
        if not cluster.on_first((candidate.place / TRAINED).exists):
            if others:
                log.info("Training the ensemble's member %s.", candidate.title)
            _train(candidate)
        cluster.on_first(partial(remove, candidate.folder / "checkpoint"))


def _train(candidate: Candidate) -> None:
    job = candidate.job

    def train() -> TrainingRecord:
        candidate.folder.mkdir(parents=True, exist_ok=True)
        return job.method.train(job.corpus, job.recipe, candidate.folder)

    started, cpu_started = time.monotonic(), time.process_time()
    record = train() if job.method.distributed else cluster.on_first(train)
    # A resumed run knows the time of its earlier steps only from the method.
    seconds = max(time.monotonic() - started, record.details.get("step_seconds", 0))
    training = {"seconds": seconds, "cpu_seconds": time.process_time() - cpu_started, **record.details}
    if "words_seen" in training:
        training["words_per_second"] = training["words_seen"] / seconds
    cluster.on_first(lambda: write_json(candidate.place / TRAINED, {"history": record.history, "training": training}))


def _score_fold(job: Job, work: Path) -> None:
    assembly, fold = Assembly(job, work), job.splits.test
    write_json(work / FOLD_THRESHOLD, threshold := job.validator.validate(assembly.scorer)[1])
    alone = [job.validator.f1(fold, assembly.tag_alone(number, fold)) for number in range(len(assembly.scorers))]
    write_json(work / FOLD_MEMBERS, {"weights": assembly.weights, "f1": alone})
    write(job.validator.tag(assembly.scorer, fold, threshold), work / FOLD_PREDICTIONS)
    for candidate in assembly.candidates:
        remove(candidate.folder)
