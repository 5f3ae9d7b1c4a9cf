"""Uyghur, in Arabic, Latin and Cyrillic script."""

from collections.abc import Iterable

from lowres_ner.plugin import Dataset, Extractor, Language, Schema, hookimpl
from lowres_ner_ug.data import DATASETS, SCHEMAS


@hookimpl
def lowres_ner_languages() -> Iterable[Language]:
    from lowres_ner_ug.language import UYGHUR

    return [UYGHUR]


@hookimpl
def lowres_ner_extractors() -> Iterable[Extractor]:
    from lowres_ner_ug.language import extract

    return [Extractor("uyghur", extract)]


@hookimpl
def lowres_ner_schemas() -> Iterable[Schema]:
    return SCHEMAS


@hookimpl
def lowres_ner_datasets() -> Iterable[Dataset]:
    return DATASETS
