"""Cross-validation, for a corpus too small to give up a validation part."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from lowres_ner.corpus.same_text import text_key
from lowres_ner.corpus.splitting import divide_evenly
from lowres_ner.plugin import SourceCorpus
from lowres_ner.runs.job import Job
from lowres_ner.runs.parents import seen_by
from lowres_ner.runs.unlabelled import without_held_out
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def with_folds(job: Job) -> tuple[Job, list[Job]]:
    """The job for the final model, and one for each fold, whose test part is that fold.

    Where there are folds, the final model trains on its validation part too, which is then never reported.
    """
    splits, by_source = job.splits, job.group_by_source
    if job.refit:
        return job.with_splits(train=[*splits.train, *splits.valid]), [job.with_splits(test=splits.valid)]
    if not job.folds:
        return job, []
    job = replace(job, splits=splits.pooled())
    log.info("For cross-validation the parts are joined: %d records.", len(job.splits.train))
    if seen := sum(seen_by(job.parent_models, job.splits.train)):
        log.warning("the earlier model has seen %d of these records, which flatters the folds' score.", seen)
    parts = divide_evenly(job.splits.train, [1] * (job.folds or 1), job.recipe.seed, by_source=by_source)
    folds = []
    for held_out in parts:
        rest = [document for part in parts if part is not held_out for document in part]
        train, valid = divide_evenly(rest, (9, 1), job.recipe.seed, by_source=by_source)  # A tenth picks the epoch.
        sources = _without(splits.sources, [*valid, *held_out])
        fold = job.with_splits(train=train, valid=valid, test=held_out, sources=sources)
        folds.append(replace(fold, text=without_held_out(job.text, fold.splits, job.language, job.script)))
    return job, folds


def _without(sources: Sequence[SourceCorpus], scored: Sequence[Document]) -> list[SourceCorpus]:
    """A source may repeat records of the corpus, and must not teach those that a fold is scored on."""
    keys = {text_key(document.text) for document in scored}
    return [replace(own, documents=[doc for doc in own.documents if text_key(doc.text) not in keys]) for own in sources]
