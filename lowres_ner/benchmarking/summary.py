"""From finished runs to one record for each row, with the means over its seeds."""

import logging
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

from lowres_ner.benchmarking.cells import FAILED, FINISHED, NOT_RUN, Cell
from lowres_ner.benchmarking.comparing import compare_rows
from lowres_ner.benchmarking.other_cells import other_settings
from lowres_ner.benchmarking.rescoring import Rescored, rescore
from lowres_ner.errors import DataError
from lowres_ner.report.summary import encoder_alone

log = logging.getLogger("lowres_ner")
# Where each figure is in a run's metrics.
_FIGURES = {
    "precision": ("test", "precision"),
    "recall": ("test", "recall"),
    "f1": ("test", "f1"),
    "token_f1": ("test", "token_f1"),
    "macro_f1": ("test", "macro_f1"),
    "valid_f1": ("valid", "f1"),
    "valid_token_f1": ("valid", "token_f1"),
    "alone_f1": ("alone", "test_f1"),
    "alone_token_f1": ("alone", "test_token_f1"),
    "alone_valid_f1": ("alone", "valid_f1"),
    "training_seconds": ("training", "seconds"),
    "words_per_second": ("tagging", "words_per_second"),
    "size_bytes": ("size_bytes",),
    "pieces_per_word": ("coverage", "after", "pieces_per_word"),
}


def summarise(rows: Sequence[Sequence[Cell]], reference: str | None) -> list[dict[str, Any]]:
    """The rows' records, corpus by corpus. A row is compared only with those of its own corpus."""
    corpora: dict[str, list[Sequence[Cell]]] = {}
    for cells in rows:
        corpora.setdefault(cells[0].row.corpus, []).append(cells)
    records = []
    for group in corpora.values():
        rescored = [[(cell, _rescored(cell)) for cell in cells] for cells in group]
        own = [_record(cells) for cells in rescored]
        compare_rows(own, [{cell.seed: test for cell, test in cells if test} for cells in rescored], reference)
        records += own
    return records


def _rescored(cell: Cell) -> Rescored | None:
    try:
        return rescore(cell)
    except DataError as error:
        log.warning("%s gets no paired test: %s", cell.title, error)
        return None


def _record(cells: Sequence[tuple[Cell, Rescored | None]]) -> dict[str, Any]:
    row = cells[0][0].row
    runs = [_run(*own) for own in cells]
    finished = [run for run in runs if run["status"] == FINISHED]
    # A mean over only some of the seeds could not stand beside the others.
    values = {name: [run[name] for run in finished] for name in _FIGURES}
    values = {name: [] if None in found else found for name, found in values.items()}
    return {
        "name": row.name,
        "corpus": row.corpus,
        "arguments": None if row.runs else row.arguments,
        "status": FINISHED if finished else FAILED if any(run["status"] == FAILED for run in runs) else NOT_RUN,
        "seeds_finished": len(finished),
        **{name: fmean(found) if found else None for name, found in values.items()},
        "deviation": stdev(values["f1"]) if len(values["f1"]) > 1 else None,
        "best": False,
        "lead": None,
        "reference": None,
        "paired": None,
        "published": row.published and row.published.model_dump(),
        "sweep": row.sweep and dict(zip(("series", "setting", "value"), row.sweep, strict=True)),
        "runs": runs,
    }


def _run(cell: Cell, rescored: Rescored | None) -> dict[str, Any]:
    status, reason = cell.state()
    run: dict[str, Any] = {
        "seed": cell.seed,
        "folder": cell.folder and cell.folder.name,
        "status": status,
        "reason": reason,
    }
    if not (metrics := cell.metrics):
        return run
    figures: dict[str, Any] = {**metrics, "alone": encoder_alone(metrics)}
    if cell.is_format_1:  # Its F1 was the token score. The exact one is measured now, where that is possible.
        figures |= {part: {"token_f1": _dig(metrics, (part, "f1"))} for part in ("valid", "test")}
        figures["test"] |= rescored.scores if rescored else {}
    if cell.is_format_1 or cell.settled_otherwise:
        run["trained_otherwise"] = {"older_release": cell.is_format_1, "settings": other_settings(cell)}
    return {
        **run,
        **{name: _dig(figures, path) for name, path in _FIGURES.items()},
        "starter": bool(_dig(metrics, ("data", "starter"))),
        "history": metrics.get("history") or [],
    }


def _dig(value: Any, path: Sequence[str]) -> Any:
    for key in path:
        value = (value or {}).get(key)
    return value
