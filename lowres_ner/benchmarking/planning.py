"""From rows to cells, each in a folder that is named after everything that decides its result."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from lowres_ner.benchmarking.cells import FAILED, NOT_RUN, Cell
from lowres_ner.benchmarking.rows import Row
from lowres_ner.corpus.loading import load_splits
from lowres_ner.errors import DataError, EncoderUnavailable, UsageError
from lowres_ner.files import digest
from lowres_ner.plugin import Splits, registry
from lowres_ner.runs.identity import data_hashes, identity
from lowres_ner.runs.job import Job
from lowres_ner.runs.preparing import read_job
from lowres_ner.runs.request import Request
from lowres_ner.runs.settling import settle

log = logging.getLogger("lowres_ner")


class Planner:
    """Turns rows into cells. The cells of one corpus and seed share its records."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._splits = cache(_splits)

    def cells(self, row: Row) -> list[Cell]:
        """A cell for each seed. A fault in the grid raises, while one in a corpus or an encoder stays with its cell."""
        with _quiet():
            if not row.runs:
                return [self._planned(row, seed) for seed in row.seeds]
            cells = [self._existing(row, Path(run)) for run in row.runs]
        if len({cell.is_format_1 for cell in cells if cell.metrics}) > 1:
            raise UsageError(
                f'the runs of "{row.name}" are of releases that split and score in different ways. '
                "Give each release's runs a row of their own."
            )
        return cells

    def _existing(self, row: Row, folder: Path) -> Cell:
        cell = Cell(row, None, folder)
        if not (metrics := cell.metrics):
            return replace(cell, problem=(NOT_RUN, f"{folder} holds no finished run."))
        try:
            splits = self._splits(row.arguments["lang"], row.arguments["data"], metrics["seed"])
        except DataError:
            splits = None
        return replace(cell, seed=metrics["seed"], splits=splits)

    def _planned(self, row: Row, seed: int) -> Cell:
        request = Request(**row.arguments, seed=seed)
        cell = Cell(row, seed, None, asked=request.asked)
        try:
            data = row.arguments["data"] and self._splits(row.arguments["lang"], row.arguments["data"], seed)
            job = read_job(replace(request, data=data))
            parts = (job.splits.name, request.asked.encoder, row.arguments["recipe"], f"seed{seed}")
            name = "-".join(re.sub(r"\W+", "_", Path(part).stem)[:24] for part in parts if part)
            cell = replace(cell, splits=job.splits, name=name, asked=job.recipe, data_hashes=data_hashes(job))
            # What fits a budget of minutes depends on the machine's load, so the budget itself names such a cell.
            minutes = job.recipe.train.minutes
            job = settle(replace(job, recipe=job.recipe.updated({"train.minutes": "unlimited"})))
            folder = self._folder / f"{name}-{digest([identity(job), minutes])[:10]}"
            seconds = _seconds(job) if minutes == "unlimited" else min(_seconds(job), 60 * minutes)
        except (DataError, EncoderUnavailable) as error:
            return replace(cell, problem=(FAILED if isinstance(error, DataError) else NOT_RUN, str(error)))
        return replace(cell, folder=folder, recipe=job.recipe.updated({"train.minutes": minutes}), seconds=seconds)


def _splits(lang: str, data: str | None, seed: int) -> Splits:
    return load_splits(registry.languages.find(lang), data, seed=seed)


def _seconds(job: Job) -> float:
    """The methods' own estimate. One that gives none is taken to need a second for each 2,000 characters."""
    jobs = (job, *job.member_jobs().values())
    once = sum(
        own.method.seconds(own.corpus, own.recipe) if own.method.seconds else own.corpus.characters / 2000
        for own in jobs
    )
    return 2 * once if job.refit else once


@contextmanager
def _quiet() -> Iterator[None]:
    """Each cell says what it finds in its inputs when it runs. Planning would say it for all of them first."""

    def is_error(record: logging.LogRecord) -> bool:
        return record.levelno >= logging.ERROR

    log.addFilter(is_error)
    try:
        yield
    finally:
        log.removeFilter(is_error)
