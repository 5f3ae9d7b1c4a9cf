"""How a page shows each entity type."""

import colorsys
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from lowres_ner.plugin import EntityType, Schema

_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
# Two colours that are nearer than this in RGB look alike behind a word.
_ALIKE = 24
# Light enough to carry black text.
_SPARE = [
    "#" + bytes(round(255 * value) for value in colorsys.hls_to_rgb(hue / 12, lightness, saturation)).hex()
    for lightness, saturation in ((0.84, 1.0), (0.72, 0.85), (0.74, 0.3))
    for hue in range(12)
]


def entity_types(labels: Iterable[str], schema: Schema | None) -> dict[str, EntityType]:
    """Each label's title and colour, in the schema's order.

    A type keeps its schema's colour unless an earlier type on the page has one like it. Only past some dozens of
    types do colours repeat.
    """
    known = list(schema.types) if schema else []
    used = set(labels)
    whole = Schema("", [*known, *map(EntityType, sorted(used - {kind.name for kind in known}))])
    types = {}
    taken: list[str] = []
    for number, label in enumerate(name for name in whole.labels if name in used):
        kind = whole[label]
        if number >= len(_SPARE):
            colour = _SPARE[number % len(_SPARE)]
        # A colour goes into a style attribute, where escaping alone would let other CSS through.
        elif _COLOUR.fullmatch(kind.colour) and _distance(kind.colour, taken) >= _ALIKE:
            colour = kind.colour
        else:
            colour = max(_SPARE, key=lambda spare: _distance(spare, taken))
        taken.append(colour)
        types[label] = replace(kind, colour=colour)
    return types


def _distance(colour: str, others: Iterable[str]) -> float:
    return min((math.dist(_rgb(colour), _rgb(other)) for other in others), default=math.inf)


@cache
def _rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))
