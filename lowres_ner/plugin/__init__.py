"""Everything that a plugin builds, and the registry that finds plugins."""

from typing import TYPE_CHECKING

from lowres_ner.cluster import cores
from lowres_ner.plugin import registry
from lowres_ner.plugin.data import DataFile, Dataset, SourceCorpus, Splits
from lowres_ner.plugin.extractors import endings, whole_words
from lowres_ner.plugin.findings import Finding, quote
from lowres_ner.plugin.formats import Format, Match, Output, record
from lowres_ner.plugin.general import GENERAL_TYPES
from lowres_ner.plugin.generic_language import GenericLanguage
from lowres_ner.plugin.hooks import Command, hookimpl
from lowres_ner.plugin.input_file import InputFile, read_text
from lowres_ner.plugin.iso639 import IsoLanguage
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.lexicon import Lexicon
from lowres_ner.plugin.methods import (
    Corpus,
    ExportOptions,
    FinishRecord,
    Method,
    Precision,
    Preset,
    Scorer,
    TrainingRecord,
    deferred,
)
from lowres_ner.plugin.morphology import Morphology, WordKind
from lowres_ner.plugin.name_lists import export_lists, read_lists, write_lists
from lowres_ner.plugin.phrases import PhraseMatcher, morphology_of
from lowres_ner.plugin.schema import EntityType, Schema
from lowres_ner.plugin.script import Script
from lowres_ner.plugin.text_extractors import (
    Picture,
    RedactedCopy,
    RedactedText,
    Replacement,
    TextExtractor,
    extractor_for_content,
    extractor_for_file,
)
from lowres_ner.plugin.vocabulary import Encoder, Extractor, Initialiser, NewRows, Piece

if TYPE_CHECKING:  # pydantic is slow to import, and every command loads this module.
    from lowres_ner.plugin.language_spec import LanguageSpec, LetterRules
else:

    def __getattr__(name: str) -> object:
        if name not in ("LanguageSpec", "LetterRules"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from lowres_ner.plugin import language_spec

        return getattr(language_spec, name)


__all__ = [
    "GENERAL_TYPES",
    "Command",
    "Corpus",
    "DataFile",
    "Dataset",
    "Encoder",
    "EntityType",
    "ExportOptions",
    "Extractor",
    "Finding",
    "FinishRecord",
    "Format",
    "GenericLanguage",
    "Initialiser",
    "InputFile",
    "IsoLanguage",
    "Language",
    "LanguageSpec",
    "LetterRules",
    "Lexicon",
    "Match",
    "Method",
    "Morphology",
    "NewRows",
    "Output",
    "PhraseMatcher",
    "Picture",
    "Piece",
    "Precision",
    "Preset",
    "RedactedCopy",
    "RedactedText",
    "Replacement",
    "Schema",
    "Scorer",
    "Script",
    "SourceCorpus",
    "Splits",
    "TextExtractor",
    "TrainingRecord",
    "WordKind",
    "cores",
    "deferred",
    "endings",
    "export_lists",
    "extractor_for_content",
    "extractor_for_file",
    "hookimpl",
    "morphology_of",
    "quote",
    "read_lists",
    "read_text",
    "record",
    "registry",
    "whole_words",
    "write_lists",
]
