"""Finished cells that an older release named by their settings as written, with "auto" unresolved.

What they were trained with cannot be told from such a name, so none of them stands in for a cell that is to be
trained. They only fill a row that has no other finished cell.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from lowres_ner.benchmarking.cells import Cell, slug
from lowres_ner.benchmarking.rescoring import rescore
from lowres_ner.errors import DataError
from lowres_ner.recipe import flatten


def or_older_cells(cells: Sequence[Cell]) -> Sequence[Cell]:
    """A row's cells or, if none is finished, the older ones nearest to its settings. The two are never mixed."""
    if any(cell.metrics or not cell.recipe for cell in cells):
        return cells
    groups: dict[str, list[Cell]] = {}
    for older in (found for cell in cells for found in _candidates(cell)):
        groups.setdefault(json.dumps(_stored_settings(older), sort_keys=True), []).append(older)
    # Two cells of one seed and one recipe differ in their files, and nothing tells which is meant.
    clear = [group for group in groups.values() if len({cell.seed for cell in group}) == len(group)]
    nearest = min(clear, key=lambda group: len(other_settings(group[0])), default=[])
    by_seed = {cell.seed: cell for cell in nearest}
    return [by_seed.get(cell.seed, cell) for cell in cells]


def other_settings(cell: Cell) -> dict[str, Any]:
    """The settings of an older cell that are not its row's."""
    wanted = flatten(cell.recipe.model_dump(mode="json")) if cell.recipe else {}
    return {key: value for key, value in _stored_settings(cell).items() if wanted.get(key, value) != value}


def _candidates(cell: Cell) -> list[Cell]:
    assert cell.folder and cell.splits
    arguments = cell.row.arguments
    pattern = f"{slug(cell.splits.name)}-*{slug(arguments['recipe'])}-seed{cell.seed}-*"
    older = (replace(cell, folder=folder) for folder in sorted(cell.folder.parent.glob(pattern)))
    return [own for own in older if own.is_older and _fits(own)]


def _fits(cell: Cell) -> bool:
    """Whether it has the row's corpus, and every setting that the grid names."""
    assert cell.metrics and cell.splits
    arguments, stored, splits = cell.row.arguments, _stored_settings(cell), cell.splits
    named = {*arguments["settings"], *(["encoder"] if arguments["encoder"] else [])}
    if not named <= stored.keys() - other_settings(cell).keys():
        return False
    if sum(cell.metrics["data"]["records"].values()) != len(splits.train) + len(splits.valid) + len(splits.test):
        return False
    try:
        rescore(cell)
    except DataError:
        return False
    return True


def _stored_settings(cell: Cell) -> dict[str, Any]:
    assert cell.metrics
    return {key: value for key, value in flatten(cell.metrics["recipe"]).items() if key != "seed"}
