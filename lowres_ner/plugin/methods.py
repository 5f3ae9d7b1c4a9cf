"""Ways to train a tagger. All share the words that go in and the decoder that reads their scores."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from lowres_ner.plugin.data import SourceCorpus
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.schema import Schema
from lowres_ner.text import Document, tag_names

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from lowres_ner.recipe import Recipe


class Scorer(Protocol):
    """A trained model. It may be called from several threads at once."""

    def __call__(self, passages: Sequence[Sequence[str]]) -> Sequence[NDArray[np.float32]]:
        """For each non-empty list of word forms, logits or log-probabilities shaped (words, tags)."""
        ...


@dataclass(frozen=True)
class Corpus:
    """All that a method may learn from. The test split is not here.

    `validate(scorer)` gives a scorer's F1 on `valid`, exactly as `evaluate` would. Each of `teachers` opens a
    model that the recipe asks to learn from.
    """

    language: Language
    script: str
    schema: Schema
    train: Sequence[Document]
    valid: Sequence[Document]
    text: Sequence[str]
    validate: Callable[[Scorer], float]
    teachers: Sequence[Callable[[], Scorer]] = ()
    sources: Sequence[SourceCorpus] = ()

    @property
    def valid_is_unseen(self) -> bool:
        """False in the last training after cross-validation, which takes in the validation records too."""
        return {id(document) for document in self.train}.isdisjoint(map(id, self.valid))

    @property
    def tags(self) -> list[str]:
        return tag_names(self.schema.labels)


@dataclass(frozen=True)
class TrainingRecord:
    """What a method has to tell about its training.

    `history` has a {"step", "epoch", "loss", "valid_f1"} for each validation. `details` goes into the metrics.
    """

    history: Sequence[Mapping[str, float]] = ()
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Method:
    """`train(corpus, recipe, out)` writes a model's files into the folder `out`; `load(folder)` reads them.

    `options` names the method's own settings and their defaults. They arrive in `recipe.options`.
    A `distributed` method trains in every process of a launch; any other trains in the first alone.
    """

    name: str
    train: Callable[[Corpus, Recipe, Path], TrainingRecord]
    load: Callable[[Path], Scorer]
    options: Mapping[str, bool | int | float | str] = field(default_factory=dict)
    distributed: bool = False


@dataclass(frozen=True)
class Preset:
    """A named recipe: the nested settings in which it differs from the defaults."""

    name: str
    description: str
    settings: Mapping[str, Any]
