"""Ways to train a tagger. All share the words that go in and the decoder that reads their scores."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, Protocol

from lowres_ner.plugin.data import SourceCorpus
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.lexicon import Lexicon
from lowres_ner.plugin.schema import Schema
from lowres_ner.text import Document, TagSet

if TYPE_CHECKING:  # These are slow to import, and every command loads this module.
    import numpy as np
    from numpy.typing import NDArray
    from pydantic import BaseModel

    from lowres_ner.recipe import Recipe

Input = Literal["encoder", "text", "names", "sources", "teacher"]
Precision = Literal["float32", "int8", "int8-blocks"]


def deferred(target: str) -> Callable[..., Any]:
    """The function "module:name", imported when it is first called. Every command loads every plugin's methods."""
    return lambda *arguments: resolve_name(target)(*arguments)


class Scorer(Protocol):
    """A trained model. It may be called from several threads at once."""

    def __call__(self, passages: Sequence[Sequence[str]]) -> Sequence[NDArray[np.float32]]:
        """For each non-empty list of word forms, logits or log-probabilities shaped (words, tags)."""
        ...


@dataclass(frozen=True)
class Corpus:
    """All that a method may learn from. The test split is not here.

    `validate(scorer)` gives a scorer's F1 on `valid`, exactly as `evaluate` would; `valid` may be empty. Each of
    `teachers` opens a model that the recipe asks to learn from. `sources` are corpora in other languages. `names`
    has the user's name lists, under the schema's types.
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
    names: Lexicon = field(default_factory=Lexicon)

    @cached_property
    def tag_set(self) -> TagSet:
        return TagSet(self.schema.labels)

    @cached_property
    def characters(self) -> int:
        """The size of all the labelled text to train on."""
        parts = (self.train, *(source.documents for source in self.sources))
        return sum(len(document.text) for part in parts for document in part)

    @property
    def tags(self) -> list[str]:
        return self.tag_set.names


@dataclass(frozen=True)
class TrainingRecord:
    """What a method has to tell about its training.

    `history` has a {"step", "epoch", "loss", "valid_f1"} for each validation. `details` goes into the metrics.
    Its "encoder_revision" also goes into the manifest, as do its "terms": those of weights that it started from.
    """

    history: Sequence[Mapping[str, float]] = ()
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class FinishRecord:
    """What a method's last step found. `metrics` joins the run's metrics, and the rest goes into the manifest."""

    metrics: Mapping[str, Any] = field(default_factory=dict)
    precision: Precision = "float32"


@dataclass(frozen=True)
class Method:
    """A way to train a tagger. A run calls `prepare`, `train` and `finish`, in that order."""

    name: str
    train: Callable[[Corpus, Recipe, Path], TrainingRecord]
    """Writes a model's files into the folder. They must load even if `finish` is not called, as in a fold."""
    load: Callable[[Path], Scorer]
    """Reads them."""
    options: type[BaseModel] | Mapping[str, bool | int | float | str] = field(default_factory=dict)
    """The method's own settings: a pydantic model, or just names and defaults. They arrive in `recipe.options`."""
    distributed: bool = False
    """Whether it trains in every process of a launch. Any other method trains in the first alone."""
    prepare: Callable[[Corpus, Recipe], Recipe] | None = None
    """Checks what it can before anything is written, and returns the recipe with every "auto" resolved."""
    finish: Callable[[Corpus, Recipe, Path], FinishRecord] | None = None
    """Readies the trained model for tagging. It runs in the first process, and is repeated after a kill."""
    reopen: Callable[[Corpus, Recipe, Path], Scorer] | None = None
    """Opens the trained model for its own run's scoring, where it may use what training cached. It scores as `load`."""
    export: Callable[[Path, Path, ExportOptions], None] | None = None
    """Writes what may be handed on from a model's folder into a new one. Without it, `export` refuses the model."""
    seconds: Callable[[Corpus, Recipe], float] | None = None
    """About how long `train` will take with a settled recipe."""
    uses: Sequence[Input] = ("text",)
    """The inputs that it learns from, besides labels. A run refuses one that none of its methods uses."""
    sections: Collection[str] = ()
    """The recipe's sections or keys that it reads, such as "train.name_swap". A run names any other that is set."""
    schema: Callable[[], Schema] | None = None
    """The types that it can tag with no labels at all, if there are any."""
    threshold: float = 0.0
    """The least score of an entity, where the validation part is too small to choose one."""
    refit: bool = False
    """Whether to train again on every record, once a small validation part that the run set aside has been scored."""
    quick: bool = False
    """Whether it trains in seconds. The first such method is the baseline that runs are compared with."""
    open_classifier: Callable[[str], tuple[Scorer, Schema]] | None = None
    """Opens a token classifier that this project did not train, by its folder or Hub id."""

    @cached_property
    def options_model(self) -> type[BaseModel]:
        from pydantic import create_model

        if isinstance(self.options, type):
            return self.options
        fields: dict[str, Any] = {name: (type(value), value) for name, value in self.options.items()}
        return create_model("Options", **fields)

    @property
    def default_options(self) -> dict[str, Any]:
        return self.options_model().model_dump()


@dataclass(frozen=True)
class ExportOptions:
    """What an export needs to know. A list of people's names is left out unless `keep_names` is set."""

    script: str
    precision: Precision
    keep_names: bool = False


@dataclass(frozen=True)
class Preset:
    """A named recipe: the nested settings in which it differs from the defaults."""

    name: str
    description: str
    settings: Mapping[str, Any]
