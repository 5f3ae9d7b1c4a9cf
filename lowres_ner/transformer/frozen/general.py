"""The general heads that ship in the package. They learned PER, LOC, ORG and DATE from other languages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lowres_ner.plugin import EntityType
from lowres_ner.tagging.frozen import Arrays, read_arrays
from lowres_ner.text import TagSet
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.method import GENERAL_SCHEMA
from lowres_ner.transformer.frozen.statistics import Statistics

FOLDER = Path(__file__).with_name("general_heads")
GENERAL_TAGS = TagSet(GENERAL_SCHEMA.labels)
POOLED = "pooled"
# A type of the user's own starts this far below O, in logits.
NEW_TYPE_BIAS = -4.0
_OTHER_NAMES = {
    "ORGANISATION": "ORG",
    "ORGANIZATION": "ORG",
    "COMPANY": "ORG",
    "INSTITUTION": "ORG",
    "DATETIME": "DATE",
}


@dataclass(frozen=True)
class GeneralHead:
    """`about` has its encoder's "encoder", "fingerprint", "layers" and "languages", and its corpora's "terms"."""

    arrays: Arrays
    about: Mapping[str, Any]

    def statistics(self, language: str, script: str) -> Statistics:
        """Those of the language, if they were measured for it, or else the mean of all that were."""
        key = f"{language}-{script}" if f"mean.{language}-{script}" in self.arrays else POOLED
        return Statistics(*(self.arrays[f"{part}.{key}"].astype(np.float32) for part in ("mean", "deviation")))

    def weights_for(self, matches: Sequence[str | None]) -> Arrays:
        """Its weights for other types, given the general type, or None, that each of those starts from."""
        rows, shifts = [0], [0.0]
        for match in matches:
            rows += GENERAL_TAGS.of_types([match]) if match else [0, 0]
            # Types that start from the same one share its probability.
            shifts += [-np.log(matches.count(match)) if match else NEW_TYPE_BIAS] * 2
        weights, bias = self.arrays["output.weight"][rows], self.arrays["output.bias"][rows] + shifts
        return {**self.arrays, "output.weight": weights, "output.bias": bias}


@cache
def general_heads() -> list[GeneralHead]:
    return [GeneralHead(*read_arrays(path)) for path in sorted(FOLDER.glob("*.safetensors"))]


def general_head(encoder: FrozenEncoder) -> GeneralHead | None:
    """The head that was trained on this encoder's vectors, if there is one."""
    own = (encoder.fingerprint, encoder.layers)
    return next((head for head in general_heads() if (head.about["fingerprint"], head.about["layers"]) == own), None)


def named_match(kind: EntityType) -> str | None:
    """The general type that a type stands for by its name, or by being marked as a person or a place."""
    for name in (kind.name.upper(), kind.title.upper()):
        if (name := _OTHER_NAMES.get(name, name)) in GENERAL_TAGS.types:
            return name
    return "PER" if kind.person else "LOC" if kind.place else None
