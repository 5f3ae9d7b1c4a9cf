"""A rough forecast of a grid's time, which finished cells correct."""

from collections.abc import Sequence

from lowres_ner.benchmarking.cells import Cell
from lowres_ner.cluster import cores

# First guesses for a CPU, in seconds for each training word.
_ONE_LAYER_ONE_PASS_ONE_CORE = 4e-4
_WHOLE_TRAINING = {"crf": 2e-4, "bilstm": 1.5e-3}
_OTHER_METHOD = 3e-3
_CHARACTERS_A_WORD = 7
# Small batches gain little from more.
_USEFUL_CORES = 8
# Seconds to start, score and save.
_OVERHEAD = {"transformer": 60}
_OTHER_OVERHEAD = 5


def forecast(waiting: Sequence[Cell], cells: Sequence[Cell]) -> list[float]:
    """Seconds for each waiting cell, at the pace of finished ones of its encoder or else of its method."""
    paces: dict[tuple[str, ...], list[tuple[float, float]]] = {}
    for cell in cells:
        if cell.recipe and (metrics := cell.metrics) and (guess := _guess(cell)):
            for kind in ((cell.recipe.method, cell.recipe.encoder), (cell.recipe.method,)):
                paces.setdefault(kind, []).append((metrics["training"]["seconds"], guess))
    seconds = []
    for cell in waiting:
        assert cell.recipe
        method = cell.recipe.method
        like = paces.get((method, cell.recipe.encoder)) or paces.get((method,)) or [(1, 1)]
        took, guessed = map(sum, zip(*like, strict=True))
        seconds.append(_guess(cell) * took / guessed + _OVERHEAD.get(method, _OTHER_OVERHEAD))
    return seconds


def _guess(cell: Cell) -> float:
    assert cell.recipe and cell.splits
    recipe = cell.recipe
    words = sum(len(document.text) for document in cell.splits.train) / _CHARACTERS_A_WORD
    if recipe.method != "transformer":
        return words * _WHOLE_TRAINING.get(recipe.method, _OTHER_METHOD)
    passes = recipe.train.epochs
    if passes == "auto":
        passes = 16 if words < 10_000 else 8 if words < 50_000 else 4
    layers = 12 if recipe.model.layers == "all" else recipe.model.layers
    length = 2 if recipe.vocab.mode == "none" else 1
    return words * passes * layers * length * _ONE_LAYER_ONE_PASS_ONE_CORE / min(cores(), _USEFUL_CORES)
