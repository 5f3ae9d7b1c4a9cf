"""Running a grid of corpora, encoders, recipes and seeds, and writing its tables."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lowres_ner import cluster
from lowres_ner.benchmarking.grid import read_grid
from lowres_ner.benchmarking.other_cells import or_other_cells
from lowres_ner.benchmarking.planning import Planner
from lowres_ner.benchmarking.results import CELLS, check_results, write_results
from lowres_ner.benchmarking.rows import rows
from lowres_ner.benchmarking.running import announce, run_cells
from lowres_ner.benchmarking.summary import summarise
from lowres_ner.files import StrPath, make_folder

log = logging.getLogger("lowres_ner")


def benchmark(
    grid: StrPath | Mapping[str, Any],
    out: StrPath = "runs/benchmark",
    *,
    tables_only: bool = False,
    dry_run: bool = False,
) -> dict[str, Any] | None:
    """Run the unfinished cells of a grid, and write the tables.

    Args:
        grid: A TOML file, or its content. docs/benchmark.md lists the keys.
        out: The folder for the runs and the tables.
        tables_only: Train nothing, and write the tables from the finished cells.
        dry_run: List the cells to run, with an estimate of their time, and stop.

    Returns:
        What results.json holds. None in a dry run, and in all but the first of several processes.
    """
    parsed, base = read_grid(grid)
    out, planned = Path(out), rows(parsed, base)
    check_results(out, [grid, *(name for row in planned for name in (row.arguments["data"], *row.arguments["text"]))])
    planner = Planner(out / CELLS)
    table = [planner.cells(row) for row in planned]
    cells = [cell for row in table for cell in row]
    if not tables_only:
        announce(cells)
    if dry_run:
        return None
    make_folder(out / CELLS)
    if not tables_only:
        run_cells(cells)
    if cluster.rank():
        return None
    shown = [or_other_cells(row, out / CELLS) for row in table] if tables_only else table
    results = {"title": parsed.title, "note": parsed.note, "rows": summarise(shown, parsed.reference)}
    write_results(out, results)
    log.info("The tables are in %s. Open results.html.", out)
    return results
