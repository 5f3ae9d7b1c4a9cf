"""Tibetan."""

from collections.abc import Iterable

from lowres_ner.plugin import GENERAL_TYPES, Extractor, Language, Schema, hookimpl


@hookimpl
def lowres_ner_languages() -> Iterable[Language]:
    from lowres_ner_bo.language import TIBETAN

    return [TIBETAN]


@hookimpl
def lowres_ner_extractors() -> Iterable[Extractor]:
    from lowres_ner_bo.language import extract

    return [Extractor("tibetan", extract)]


@hookimpl
def lowres_ner_schemas() -> Iterable[Schema]:
    return [Schema("bo-general", GENERAL_TYPES)]
