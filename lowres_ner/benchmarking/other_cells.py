"""Finished cells of a row that another release, or another machine, settled in another way.

None of them stands in for a cell that is to be trained. With --tables-only they fill a row that has no other.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lowres_ner.benchmarking.cells import Cell
from lowres_ner.benchmarking.rescoring import rescore
from lowres_ner.errors import DataError
from lowres_ner.recipe import Recipe, flatten
from lowres_ner.tagging.manifest import Manifest, read_manifest

_UNSETTLED = ("auto", "all")


def or_other_cells(cells: Sequence[Cell], folder: Path) -> Sequence[Cell]:
    """A row's cells or, if none is finished, those in `folder` that are nearest to it. The two are never mixed."""
    if any(cell.metrics or not cell.name for cell in cells):
        return cells
    groups: dict[str, list[Cell]] = {}
    for other in (found for cell in cells for found in _candidates(cell, folder)):
        groups.setdefault(_origin(other), []).append(other)
    # Two cells of one seed and one recipe differ in their files, and nothing tells which is meant.
    clear = [group for group in groups.values() if len({cell.seed for cell in group}) == len(group)]
    nearest = min(clear, key=lambda group: (group[0].is_format_1, len(other_settings(group[0]))), default=[])
    by_seed = {cell.seed: cell for cell in nearest}
    return [by_seed.get(cell.seed, cell) for cell in cells]


def other_settings(cell: Cell) -> dict[str, Any]:
    """The settings that a finished cell was trained with, where they are not its row's."""
    return _differences(cell, cell.recipe or cell.asked)


def _differences(cell: Cell, recipe: Recipe | None) -> dict[str, Any]:
    wanted = flatten(recipe.model_dump(mode="json")) if recipe else {}
    pairs = ((key, value, wanted.get(key, value)) for key, value in _stored(cell).items())
    return {key: value for key, value, own in pairs if own != value and {str(own), str(value)}.isdisjoint(_UNSETTLED)}


def _candidates(cell: Cell, folder: Path) -> list[Cell]:
    paths = sorted(folder.glob(f"{cell.name}-*"))
    others = (replace(cell, folder=path, problem=None, settled_otherwise=True) for path in paths)
    return [other for other in others if other.metrics and _fits(other)]


def _fits(cell: Cell) -> bool:
    """Whether it has the row's data, and the settings that were asked for."""
    try:
        if cell.is_format_1:
            return _fits_format_1(cell)
        return _manifest(cell).data_hashes == cell.data_hashes and not _differences(cell, cell.asked)
    except DataError:
        return False


def _fits_format_1(cell: Cell) -> bool:
    """It had other presets and holds no hash of its data, so the grid's own settings and its test score must tell."""
    assert cell.metrics and cell.splits and cell.asked
    stored, wanted, splits = _stored(cell), flatten(cell.asked.model_dump(mode="json")), cell.splits
    if any(stored.get(key) != wanted.get(key) for key in cell.row.arguments["settings"]):
        return False
    rescore(cell)
    return bool(sum(cell.metrics["data"]["records"].values()) == len((*splits.train, *splits.valid, *splits.test)))


def _origin(cell: Cell) -> str:
    """What the cells of one row must share. Other settled settings may differ with each seed's split."""
    stored = _stored(cell)
    shared = stored if cell.is_format_1 else [_manifest(cell).libraries, stored["train.precision"]]
    return json.dumps(shared, sort_keys=True)


def _manifest(cell: Cell) -> Manifest:
    assert cell.folder
    return read_manifest(cell.folder / "model")


def _stored(cell: Cell) -> dict[str, Any]:
    return {key: value for key, value in flatten((cell.metrics or {})["recipe"]).items() if key != "seed"}
