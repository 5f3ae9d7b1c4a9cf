"""Running a grid of corpora, encoders, recipes and seeds, and writing its tables."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lowres_ner import cluster
from lowres_ner.benchmarking.cells import FAILED, FINISHED, Cell, Planner
from lowres_ner.benchmarking.estimating import forecast
from lowres_ner.benchmarking.grid import read_grid, rows
from lowres_ner.benchmarking.summary import summarise
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, make_folder, write_text
from lowres_ner.report.benchmark import render_benchmark
from lowres_ner.report.pages import duration

log = logging.getLogger("lowres_ner")


def benchmark(
    grid: StrPath | Mapping[str, Any],
    out: StrPath = "runs/benchmark",
    *,
    tables_only: bool = False,
    dry_run: bool = False,
) -> dict[str, Any] | None:
    """Run the unfinished cells of a grid, given as a TOML file or as its content, and write the tables.

    Returns what results.json holds: None in a dry run, and in all but the first of several processes.
    """
    from lowres_ner.benchmarking import worker  # Not above, since it also runs as a script.

    parsed, base = read_grid(grid)
    out = Path(out)
    if out.is_file() or (any(out.glob("results.*")) and not (out / "cells").is_dir()):
        raise UsageError(f"{out} holds results that `benchmark` did not write. Choose another --out.")
    planner = Planner(out / "cells")
    table = [list(planner.cells(row)) for row in rows(parsed, base)]
    cells = [cell for row in table for cell in row]
    # Two rows with the same settings share their runs.
    waiting = list({cell.folder: cell for cell in cells if cell.recipe and not cell.metrics}.values())
    if not tables_only:
        _announce(waiting, cells)
    if dry_run:
        return None

    make_folder(out / "cells")
    for number, cell in enumerate([] if tables_only else waiting):
        left = duration(sum(forecast(waiting[number:], cells)))
        log.info("Cell %d of %d: %s. About %s left.", number + 1, len(waiting), cell.title, left)
        worker.run_cell(cell)
        if cluster.rank() == 0:
            _tell(cell)
    if cluster.rank():
        return None
    results = {"title": parsed.title, "note": parsed.note, "rows": summarise(table, parsed.reference)}
    for suffix, text in render_benchmark(results).items():
        write_text(out / f"results.{suffix}", text)
    log.info("The tables are in %s. Open results.html.", out)
    return results


def _announce(waiting: Sequence[Cell], cells: Sequence[Cell]) -> None:
    seconds = forecast(waiting, cells)
    finished = sum(cell.metrics is not None for cell in cells)
    log.info("Cells: %d finished, %d to run. Estimated time: %s.", finished, len(waiting), duration(sum(seconds)))
    for cell, own in zip(waiting, seconds, strict=True):
        log.info("  %7s  %s", duration(own), cell.title)
    for cell in cells:
        if cell.problem:
            _tell(cell)


def _tell(cell: Cell) -> None:
    status, reason = cell.state()
    if status != FINISHED:
        log.log(logging.ERROR if status == FAILED else logging.WARNING, "%s: %s: %s", cell.title, status, reason)
