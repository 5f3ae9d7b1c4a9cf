"""The numbers that shape a fine-tuning, as a settled recipe has them."""

from dataclasses import dataclass, fields

from lowres_ner.recipe import Recipe


@dataclass(frozen=True)
class Schedule:
    layers: int
    frozen_layers: int
    window: int
    epochs: int
    rate: float
    batch_pieces: int
    batch_size: int
    word_dropout: float
    resplit: float
    mention_swap: float

    @classmethod
    def of(cls, recipe: Recipe) -> "Schedule":
        settings = recipe.model.model_dump() | recipe.train.model_dump()
        return cls(**{field.name: settings[field.name] for field in fields(cls)})
