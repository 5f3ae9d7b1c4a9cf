"""From finished runs to one record for each row: means over seeds, and the paired test."""

import logging
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np

from lowres_ner.benchmarking.cells import FAILED, FINISHED, NOT_RUN, Cell
from lowres_ner.corpus.reading import read
from lowres_ner.errors import DataError
from lowres_ner.plugin import registry
from lowres_ner.scoring.aligning import align
from lowres_ner.scoring.significance import Counts, compare_counts, f1_of, record_counts

log = logging.getLogger("lowres_ner")
# Where each figure is in a run's metrics.
_FIGURES = {
    "precision": ("test", "precision"),
    "recall": ("test", "recall"),
    "f1": ("test", "f1"),
    "valid_f1": ("valid", "f1"),
    "training_seconds": ("training", "seconds"),
    "words_per_second": ("tagging", "words_per_second"),
    "size_bytes": ("size_bytes",),
    "pieces_per_word": ("coverage", "after", "pieces_per_word"),
}


def summarise(rows: Sequence[Sequence[Cell]], reference: str | None) -> list[dict[str, Any]]:
    """A row is compared with the reference row of its own corpus: by default the first that has a score."""
    corpora: dict[str, list[Sequence[Cell]]] = {}
    for cells in rows:
        corpora.setdefault(cells[0].row.corpus, []).append(cells)
    records = []
    for group in corpora.values():
        own = [_record(cells) for cells in group]
        counts = [{cell.seed: found for cell in cells if (found := _counts(cell))} for cells in group]
        bases = [n for n, record in enumerate(own) if counts[n] and reference in (None, record["name"])]
        for number, record in enumerate(own):
            if bases:
                record["reference"] = own[bases[0]]["name"]
            if bases and number != bases[0]:
                record["paired"] = _paired(counts[number], counts[bases[0]])
        records += own
    return records


def _record(cells: Sequence[Cell]) -> dict[str, Any]:
    row = cells[0].row
    runs = [_run(cell) for cell in cells]
    finished = [run for run in runs if run["status"] == FINISHED]
    statuses = {run["status"] for run in runs}
    values = {name: [run[name] for run in finished if run[name] is not None] for name in _FIGURES}
    return {
        "name": row.name,
        "corpus": row.corpus,
        "arguments": None if row.runs else row.arguments,
        "status": FINISHED if finished else FAILED if FAILED in statuses else NOT_RUN,
        "seeds_finished": len(finished),
        **{name: fmean(found) if found else None for name, found in values.items()},
        "deviation": stdev(values["f1"]) if len(values["f1"]) > 1 else None,
        "reference": None,
        "paired": None,
        "published": row.published and row.published.model_dump(),
        "sweep": row.sweep and dict(zip(("series", "setting", "value"), row.sweep, strict=True)),
        "runs": runs,
    }


def _run(cell: Cell) -> dict[str, Any]:
    status, reason = cell.state()
    run = {"seed": cell.seed, "folder": cell.folder and cell.folder.name, "status": status, "reason": reason}
    if not (metrics := cell.metrics):
        return run
    return {
        **run,
        **{name: _dig(metrics, path) for name, path in _FIGURES.items()},
        "starter": bool(_dig(metrics, ("data", "starter"))),
        "history": metrics.get("history") or [],
    }


def _dig(value: Any, path: Sequence[str]) -> Any:
    for key in path:
        value = value and value.get(key)
    return value


def _counts(cell: Cell) -> tuple[list[str], Counts] | None:
    """The test texts, and the run's counts on each."""
    if not (cell.folder and cell.splits and (metrics := cell.metrics) and metrics.get("test")):
        return None
    language = registry.languages[cell.row.arguments["lang"]]
    try:
        predicted = list(read(cell.folder / "test.predictions.jsonl", language=language))
        counts = record_counts(align(cell.splits.test, predicted, language))
        if abs(f1_of(counts) - metrics["test"]["f1"]) > 1e-4:
            raise DataError("its predictions do not give its score on this corpus.")
    except DataError as error:
        log.warning("%s gets no paired test: %s", cell.title, error)
        return None
    return [document.text for document in cell.splits.test], counts


def _paired(
    own: Mapping[int | None, tuple[list[str], Counts]], base: Mapping[int | None, tuple[list[str], Counts]]
) -> dict[str, Any] | None:
    """Over the seeds that both have. A text's counts add up over them, as seeds make no new test data."""
    seeds = [seed for seed in own if seed in base]
    if not seeds:
        return None
    totals: dict[str, Counts] = {}
    for seed in seeds:
        for text, counts in zip(own[seed][0], np.hstack([own[seed][1], base[seed][1]]), strict=True):
            totals[text] = totals.get(text, 0) + counts
    both = np.array(list(totals.values()))
    difference = fmean(f1_of(own[seed][1]) - f1_of(base[seed][1]) for seed in seeds)
    return {**compare_counts(both[:, :2], both[:, 2:]), "difference": difference, "seeds": seeds}
