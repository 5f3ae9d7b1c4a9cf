"""What a run is made of, checked before any training starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lowres_ner import cluster
from lowres_ner.files import digest
from lowres_ner.plugin import Corpus, Language, Method, Schema, Scorer, Splits, registry
from lowres_ner.recipe import Recipe, flatten
from lowres_ner.scoring.scores import score
from lowres_ner.tagging.manifest import Manifest
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document

THRESHOLDS = (0.0, 0.4, 0.5, 0.6)
# With fewer validation entities, the choice among them would be chance.
ENTITIES_FOR_THRESHOLD = 100
LIBRARIES = ("lowres-ner", "torch", "transformers", "tokenizers", "accelerate", "onnxruntime")


def above(tagged: Sequence[Document], threshold: float) -> list[Document]:
    return [doc.with_entities(span for span in doc.entities if (span.score or 0) > threshold) for doc in tagged]


@dataclass(frozen=True)
class Job:
    language: Language
    script: str
    schema: Schema
    splits: Splits
    text: Sequence[str]
    recipe: Recipe
    earlier: Sequence[Manifest] = ()
    """The models that this one starts from or learns from."""

    @property
    def method(self) -> Method:
        return registry.methods.find(self.recipe.method)

    @property
    def parts(self) -> dict[str, Sequence[Document]]:
        return {"train": self.splits.train, "valid": self.splits.valid, "test": self.splits.test}

    @property
    def valid_entities(self) -> int:
        return sum(len(document.entities) for document in self.splits.valid)

    @cached_property
    def manifest(self) -> Manifest:
        hashes = {
            name: digest([doc.text, [(span.start, span.end, span.label) for span in doc.entities]] for doc in part)
            for name, part in self.parts.items()
        }
        # A model gets handed on, so it names folders without the path to them.
        recipe = self.recipe.model_dump()
        for section, key in (
            (recipe, "encoder"),
            (recipe["distill"], "teacher"),
            (recipe["vocab"], "word_list"),
        ):
            if section[key] and Path(section[key]).exists():
                path = Path(section[key]).resolve()
                section[key] = (path.parent if path.name == "model" else path).name
        terms = [self.splits.terms]
        for model in self.earlier:
            if model.data_terms != self.splits.terms and model.data_terms:
                terms.append(f"It builds on a model of {model.data_name}, whose terms are: {model.data_terms}")
        return Manifest(
            method=self.recipe.method,
            language=self.language.code,
            script=self.script,
            normalization_version=self.language.normalization_version,
            label_schema=self.schema,
            recipe=recipe,
            libraries={name: version(name) for name in LIBRARIES},
            data_name=Path(self.splits.name).name,
            data_terms=" ".join(dict.fromkeys(filter(None, terms))),
            data_hashes=hashes | {"text": digest(self.text)},
            starter=self.splits.starter,
        )

    @property
    def identity(self) -> dict[str, object]:
        """What must be the same for an unfinished run to be continued."""
        data = {f"the {name} data": value for name, value in self.manifest.data_hashes.items()}
        settings = flatten(self.recipe.model_dump(exclude={"train": {"checkpoint_seconds"}}))
        word_list = self.recipe.vocab.word_list
        others = {
            "language": [self.language.code, self.language.normalization_version],
            "types": [[kind.name, kind.person] for kind in self.schema.types],
            "the earlier model": [model.version for model in self.earlier],
            "the word list": word_list and digest([Path(word_list).read_bytes().hex()]),
            "processes": cluster.size(),
        }
        return data | settings | others

    def tag(
        self, scorer: Scorer, documents: Sequence[Document], threshold: float = 0.0, shared: bool = False
    ) -> list[Document]:
        """Tag corpus records. If `shared`, every process must call this, and each does a part."""
        tagger = Tagger(scorer, self.manifest)
        tagger.threshold = threshold

        def work(share: Sequence[Document]) -> list[Document]:
            return list(tagger.pipe(share, any_script=True))

        return cluster.shared_map(work, documents) if shared else work(documents)

    def f1(self, gold: Sequence[Document], predicted: Sequence[Document]) -> float:
        return float(score(gold, predicted, self.language)["f1"])

    def validate(self, scorer: Scorer, shared: bool = False) -> tuple[float, float]:
        return self.best_threshold(self.tag(scorer, self.splits.valid, shared=shared))

    def best_threshold(self, tagged: Sequence[Document]) -> tuple[float, float]:
        """The best F1 that a threshold gives the tagged validation part, and the lowest threshold that gives it."""
        thresholds = THRESHOLDS if self.valid_entities >= ENTITIES_FOR_THRESHOLD else (0.0,)
        tried = ((self.f1(self.splits.valid, above(tagged, threshold)), threshold) for threshold in thresholds)
        return max(tried, key=lambda pair: pair[0])

    @property
    def corpus(self) -> Corpus:
        def validate(scorer: Scorer) -> float:
            return self.validate(scorer, shared=self.method.distributed)[0]

        return Corpus(
            self.language, self.script, self.schema, self.splits.train, self.splits.valid, self.text, validate
        )

    def count_words(self, documents: Sequence[Document]) -> int:
        """Tokens where a record has them, else words between whitespace or, if unspaced, the splitter's."""
        split = str.split if self.language.script(self.script).spaced else self.language.words
        return sum(len(document.tokens or split(document.text)) for document in documents)

    def with_splits(self, **parts: Any) -> "Job":
        return replace(self, splits=replace(self.splits, **parts))
