"""A run as the user asked for it."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lowres_ner.corpus.label_maps import LabelMapLike
from lowres_ner.corpus.loading import Corpora
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, Lexicon, Schema, registry
from lowres_ner.plugin.recipes import current_keys, resolve_recipe
from lowres_ner.recipe import Recipe, flatten
from lowres_ner.text import Document

Unlabelled = StrPath | Document | Sequence[StrPath | Document]


@dataclass(frozen=True)
class Request:
    """The arguments of `lowres_ner.run`, which documents them."""

    lang: StrPath | Language
    encoder: StrPath | None = None
    data: Corpora = None
    train: Corpora = None
    valid: Corpora = None
    test: Corpora = None
    source: Corpora = None
    label_map: LabelMapLike = None
    script: str | None = None
    text: Unlabelled = ()
    names: StrPath | Sequence[StrPath] | Lexicon = ()
    format: str | None = None
    recipe: StrPath | Recipe = "default"
    settings: Mapping[str, Any] = field(default_factory=dict)
    schema: StrPath | Schema | None = None
    seed: int | None = None
    folds: int | None = None

    @cached_property
    def asked(self) -> Recipe:
        """The recipe before any "auto" is resolved."""
        return resolve_recipe(self.recipe, self.settings, encoder=self.encoder, seed=self.seed)

    @property
    def own_settings(self) -> dict[str, Any]:
        return current_keys(flatten(self.settings))

    @property
    def choices(self) -> Any:
        """What the user chose about the recipe, as JSON. It stays the same when a release changes a preset."""
        preset = isinstance(self.recipe, str) and self.recipe in registry.recipes
        chosen = [self.recipe, self.own_settings, self.encoder, self.seed] if preset else self.asked.model_dump()
        return json.loads(json.dumps(chosen, default=os.fspath))
