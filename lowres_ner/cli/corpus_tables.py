"""Plain tables for the corpus commands."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate


def table(rows: Sequence[Sequence[object]]) -> str:
    """Names on the left, figures to the right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    alignment = ["left", *["right"] * (len(cells[0]) - 1)]
    return str(tabulate(cells, tablefmt="plain", colalign=alignment, disable_numparse=True, preserve_whitespace=True))


def counts_table(parts: Sequence[tuple[str, Mapping[str, Any]]]) -> str:
    """Records, words and entities by type, with a column for each part."""
    types = dict.fromkeys(label for _, counts in reversed(parts) for label in counts["types"])
    return table(
        [
            ["", *(name for name, _ in parts)],
            *([key, *(counts[key] for _, counts in parts)] for key in ("records", "words", "entities")),
            *([f"  {label}", *(counts["types"].get(label, 0) for _, counts in parts)] for label in types),
        ]
    )
