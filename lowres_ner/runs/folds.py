"""Cross-validation, for a corpus too small to give up a validation part."""

import logging
from collections.abc import Iterator
from dataclasses import replace

from lowres_ner.corpus.splitting import divide
from lowres_ner.runs.job import Job
from lowres_ner.runs.unlabelled import without_held_out
from lowres_ner.tagging.manifest import text_hash
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def with_all_records(job: Job) -> Job:
    """The job that trains on every record but those of a test file.

    Its validation part has been seen in training. It only picks the epoch, and is never reported.
    """
    splits = job.splits
    files = {doc.source.file for doc in splits.train if doc.source}
    carved = all(doc.source and doc.source.file in files for doc in splits.test)
    pool = [*splits.train, *splits.valid, *(splits.test if carved else ())]
    log.info("For cross-validation the parts are joined: %d records.", len(pool))
    learned = {known for model in job.earlier for known in model.text_hashes}
    if learned and (seen := sum(text_hash(job.language, job.script, doc.text) in learned for doc in pool)):
        log.warning("the earlier model has seen %d of these records, which flatters the folds' score.", seen)
    return job.with_splits(train=pool, test=[] if carved else splits.test)


def fold_jobs(job: Job, folds: int) -> Iterator[Job]:
    """One job a fold. The fold is its test part; a tenth of the rest picks the epoch."""
    parts = divide(job.splits.train, [1] * folds, job.recipe.seed)
    for held_out in parts:
        rest: list[Document] = [document for part in parts if part is not held_out for document in part]
        train, valid = divide(rest, (9, 1), job.recipe.seed)
        fold = job.with_splits(train=train, valid=valid, test=held_out)
        yield replace(fold, text=without_held_out(job.text, fold.splits, job.language, job.script))
