"""Mongolian, in Cyrillic and in the traditional script."""

from collections.abc import Iterable

from lowres_ner.plugin import Dataset, Extractor, Language, Schema, hookimpl
from lowres_ner_mn.data import DATASETS, SCHEMAS


@hookimpl
def lowres_ner_languages() -> Iterable[Language]:
    from lowres_ner_mn.language import MONGOLIAN

    return [MONGOLIAN]


@hookimpl
def lowres_ner_extractors() -> Iterable[Extractor]:
    from lowres_ner_mn.language import extract

    return [Extractor("mongolian", extract)]


@hookimpl
def lowres_ner_schemas() -> Iterable[Schema]:
    return SCHEMAS


@hookimpl
def lowres_ner_datasets() -> Iterable[Dataset]:
    return DATASETS
