"""A forecast of a grid's time: the methods' own estimates, corrected by the cells that have finished."""

from collections.abc import Sequence

from lowres_ner.benchmarking.cells import Cell

# Seconds to start, score and save. An encoder is also loaded and made ready for fast tagging.
_OVERHEAD, _ENCODER_OVERHEAD = 5, 60


def forecast(waiting: Sequence[Cell], cells: Sequence[Cell]) -> list[float]:
    """Seconds for each waiting cell, at the pace of finished ones of its encoder or else of its method."""
    paces: dict[tuple[str, ...], list[tuple[float, float]]] = {}
    for cell in cells:
        if cell.recipe and cell.seconds and (metrics := cell.metrics):
            for kind in ((cell.recipe.method, cell.recipe.encoder), (cell.recipe.method,)):
                paces.setdefault(kind, []).append((metrics["training"]["seconds"], cell.seconds))
    seconds = []
    for cell in waiting:
        assert cell.recipe
        method, encoder = cell.recipe.method, cell.recipe.encoder
        like = paces.get((method, encoder)) or paces.get((method,)) or [(1, 1)]
        took, expected = map(sum, zip(*like, strict=True))
        seconds.append(cell.seconds * took / expected + (_ENCODER_OVERHEAD if encoder else _OVERHEAD))
    return seconds
