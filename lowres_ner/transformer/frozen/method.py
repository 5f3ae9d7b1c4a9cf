"""The method that trains a head on a frozen encoder. Only its training imports torch."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from lowres_ner.plugin import GENERAL_TYPES, EntityType, Method, Schema, deferred
from lowres_ner.recipe import Auto, Settings

GENERAL_SCHEMA = Schema("transfer", [*GENERAL_TYPES, EntityType("DATE", "Date", "A date or a period.", "#fff099")])


class FrozenOptions(Settings):
    start: Literal["random", "general"] = "random"
    """Start from random weights, or from the general head, which learned from other languages."""
    layers: Annotated[list[NonNegativeInt], Field(min_length=1)] | Auto = "auto"
    """The encoder's layers whose states make up a word's vector. Auto: layers 7, 9 and 11 of every 12."""
    epochs: PositiveInt | Auto = "auto"
    """Passes over the labelled text. Auto: from 30 for a tiny corpus down to 5, and fewer from the general head."""
    rate: PositiveFloat | Auto = "auto"
    """The peak learning rate. Auto: 2e-3, or 5e-4 from the general head."""
    text_words: NonNegativeInt = 20_000
    """The most words of `--text` that are drawn for the vectors' statistics and for self-training."""
    self_training: bool = True
    """With `--text`: go on to learn from the head's own labels for that text."""


FROZEN = Method(
    "frozen",
    prepare=deferred("lowres_ner.transformer.frozen.steps:settle_recipe"),
    train=deferred("lowres_ner.transformer.frozen.steps:train"),
    finish=deferred("lowres_ner.transformer.frozen.steps:finish"),
    load=deferred("lowres_ner.tagging.frozen:load_frozen"),
    reopen=deferred("lowres_ner.transformer.frozen.steps:reopen"),
    export=deferred("lowres_ner.transformer.frozen.steps:export"),
    seconds=deferred("lowres_ner.transformer.frozen.steps:expected_seconds"),
    options=FrozenOptions,
    uses=("encoder", "text", "names", "sources"),
    sections=("train.name_swap",),
    schema=lambda: GENERAL_SCHEMA,
    threshold=0.4,
    refit=True,
)
