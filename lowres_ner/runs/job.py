"""What a run is made of, checked and settled before any training starts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lowres_ner.plugin import Corpus, Language, Lexicon, Method, Schema, Scorer, Splits, registry
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.loading import load
from lowres_ner.tagging.manifest import Manifest
from lowres_ner.tagging.validation import Validator
from lowres_ner.text import Document


@dataclass(frozen=True)
class Job:
    language: Language
    script: str
    schema: Schema
    splits: Splits
    text: Sequence[str]
    recipe: Recipe
    members: Sequence[Recipe] = ()
    """The recipes of the ensemble's other members."""
    names: Lexicon = field(default_factory=Lexicon)
    parent_models: Sequence[Manifest] = ()
    """The models that this one starts from or learns from."""
    folds: int | None = None
    refit: bool = False
    """After the validation part has been scored, it is trained on too."""
    group_by_source: bool = True
    """The folds keep a source document together. Those of a run that began as format 1 do not."""
    inputs: Sequence[Path] = ()
    """The files and folders that were read."""

    @property
    def method(self) -> Method:
        return registry.methods.find(self.recipe.method)

    @property
    def parts(self) -> dict[str, Sequence[Document]]:
        return {"train": self.splits.train, "valid": self.splits.valid, "test": self.splits.test}

    @cached_property
    def validator(self) -> Validator:
        return Validator(self.language, self.script, self.schema, self.splits.valid, self.method.threshold)

    @cached_property
    def corpus(self) -> Corpus:
        def validate(scorer: Scorer) -> float:
            return self.validator.validate(scorer, shared=self.method.distributed)[0]

        teacher, splits = self.recipe.distill.teacher, self.splits
        teachers = [lambda: load(teacher, self.language).scorer] if teacher else []
        learned_from = (splits.train, splits.valid, self.text, validate, teachers, splits.sources, self.names)
        return Corpus(self.language, self.script, self.schema, *learned_from)

    def member_jobs(self) -> dict[str, "Job"]:
        """A job for each other member of the ensemble, by the name of its folder."""
        jobs: dict[str, Job] = {}
        for recipe in self.members:
            name = recipe.method if recipe.method not in jobs else f"{recipe.method}-{len(jobs) + 1}"
            jobs[name] = replace(self, recipe=recipe, members=())
        return jobs

    def with_splits(self, **parts: Any) -> "Job":
        return replace(self, splits=replace(self.splits, **parts))
