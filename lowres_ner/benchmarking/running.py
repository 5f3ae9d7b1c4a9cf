"""Running a grid's unfinished cells in turn, with word of how long they will take."""

import logging
from collections.abc import Sequence

from lowres_ner import cluster
from lowres_ner.benchmarking.cells import FAILED, FINISHED, Cell
from lowres_ner.benchmarking.estimating import forecast
from lowres_ner.report.pages import duration

log = logging.getLogger("lowres_ner")


def announce(cells: Sequence[Cell]) -> None:
    """List the cells that are still to run, and those that cannot."""
    waiting = _waiting(cells)
    seconds = forecast(waiting, cells)
    finished = sum(cell.metrics is not None for cell in cells)
    log.info("Cells: %d finished, %d to run. Estimated time: %s.", finished, len(waiting), duration(sum(seconds)))
    for cell, own in zip(waiting, seconds, strict=True):
        log.info("  %7s  %s", duration(own), cell.title)
    for cell in cells:
        if cell.problem:
            _report_problem(cell)


def run_cells(cells: Sequence[Cell]) -> None:
    """Run the unfinished cells. One that fails leaves the rest to run."""
    from lowres_ner.benchmarking import worker  # Not above, since it also runs as a script.

    waiting = _waiting(cells)
    for number, cell in enumerate(waiting):
        left = duration(sum(forecast(waiting[number:], cells)))
        log.info("Cell %d of %d: %s. About %s left.", number + 1, len(waiting), cell.title, left)
        worker.run_cell(cell)
        if cluster.rank() == 0:
            _report_problem(cell)


def _waiting(cells: Sequence[Cell]) -> list[Cell]:
    """Two rows with the same settings share their runs."""
    return list({cell.folder: cell for cell in cells if cell.is_waiting}.values())


def _report_problem(cell: Cell) -> None:
    status, reason = cell.state()
    if status != FINISHED:
        log.log(logging.ERROR if status == FAILED else logging.WARNING, "%s: %s: %s", cell.title, status, reason)
