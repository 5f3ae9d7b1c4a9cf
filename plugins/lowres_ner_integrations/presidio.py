"""A recogniser for Presidio's analyser."""

from __future__ import annotations

from collections.abc import Mapping

import lowres_ner
from lowres_ner.errors import needs_extra, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin import EntityType

with needs_extra("presidio"):
    from presidio_analyzer import (
        AnalysisExplanation,
        AnalyzerEngine,
        EntityRecognizer,
        RecognizerRegistry,
        RecognizerResult,
    )
    from presidio_analyzer.nlp_engine import NoOpNlpEngine

_PRESIDIO_NAMES = {"ORG": "ORGANIZATION", "ORGANISATION": "ORGANIZATION", "DATE": "DATE_TIME", "TIME": "DATE_TIME"}


def _presidio_name(entity_type: EntityType) -> str:
    if entity_type.person:
        return "PERSON"
    return "LOCATION" if entity_type.place else _PRESIDIO_NAMES.get(entity_type.name.upper(), entity_type.name)


class LowresNerRecognizer(EntityRecognizer):
    """Finds a tagger's entities for Presidio.

    `model` is a run, a model folder, a Hub id or a loaded tagger. `language` is the code under which the analyser
    asks for it, by default the model's own. `entity_names` maps the model's types to Presidio's names, where the
    defaults do not suit: PERSON, LOCATION, ORGANIZATION and DATE_TIME, and for any other type its own name.
    """

    def __init__(
        self,
        model: StrPath | lowres_ner.Tagger,
        language: str | None = None,
        entity_names: Mapping[str, str] | None = None,
    ) -> None:
        self.tagger = lowres_ner.load(model)
        self.entity_names = {known.name: _presidio_name(known) for known in self.tagger.schema.types}
        for label, name in (entity_names or {}).items():
            if label not in self.entity_names:
                raise unknown("entity type", label, self.entity_names)
            self.entity_names[label] = name
        super().__init__(
            sorted(set(self.entity_names.values())), supported_language=language or self.tagger.language.code
        )

    def load(self) -> None:
        """Presidio calls this. The model is loaded already, since its types had to be known."""

    def analyze(self, text: str, entities: list[str] | None, nlp_artifacts: object = None) -> list[RecognizerResult]:
        """The entities of these kinds. A text that the model cannot read is a `DataError`, never an empty list."""
        results = []
        for span in self.tagger(text).entities:
            name, score = self.entity_names[span.label], 1.0 if span.score is None else float(span.score)
            if not entities or name in entities:
                why = AnalysisExplanation(type(self).__name__, score, textual_explanation=f"Tagged as {span.label}")
                results.append(RecognizerResult(name, span.start, span.end, score, why))
        return results


def analyzer_engine(*recognizers: EntityRecognizer) -> AnalyzerEngine:
    """An analyser of just these recognisers. Presidio's default one would download an English spaCy model."""
    languages = sorted({recognizer.supported_language for recognizer in recognizers})
    return AnalyzerEngine(
        registry=RecognizerRegistry(list(recognizers), supported_languages=languages),
        nlp_engine=NoOpNlpEngine([{"lang_code": language, "model_name": ""} for language in languages]),
        supported_languages=languages,
    )
