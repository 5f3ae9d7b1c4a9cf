"""Kazakh, in Cyrillic, Arabic and Latin script."""

from collections.abc import Iterable

from lowres_ner.plugin import Dataset, Extractor, Language, Schema, hookimpl
from lowres_ner_kk.data import DATASETS, SCHEMAS


@hookimpl
def lowres_ner_languages() -> Iterable[Language]:
    from lowres_ner_kk.language import KAZAKH

    return [KAZAKH]


@hookimpl
def lowres_ner_extractors() -> Iterable[Extractor]:
    from lowres_ner_kk.language import extract

    return [Extractor("kazakh", extract)]


@hookimpl
def lowres_ner_schemas() -> Iterable[Schema]:
    return SCHEMAS


@hookimpl
def lowres_ner_datasets() -> Iterable[Dataset]:
    return DATASETS
