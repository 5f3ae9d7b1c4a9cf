"""Everything that a plugin builds, and the registry that finds plugins."""

from lowres_ner.plugin import registry
from lowres_ner.plugin.data import DataFile, Dataset, SourceCorpus, Splits
from lowres_ner.plugin.extractors import endings, whole_words
from lowres_ner.plugin.findings import Finding, quote
from lowres_ner.plugin.formats import Format, Match, Output, record
from lowres_ner.plugin.general import GENERAL_TYPES
from lowres_ner.plugin.generic_language import GenericLanguage
from lowres_ner.plugin.hooks import Command, hookimpl
from lowres_ner.plugin.input_file import InputFile
from lowres_ner.plugin.iso639 import IsoLanguage
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.language_spec import LanguageSpec, LetterRules
from lowres_ner.plugin.lexicon import Lexicon
from lowres_ner.plugin.methods import Corpus, Method, Preset, Scorer, TrainingRecord
from lowres_ner.plugin.morphology import Morphology, WordKind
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

__all__ = [
    "GENERAL_TYPES",
    "Command",
    "Corpus",
    "DataFile",
    "Dataset",
    "Encoder",
    "EntityType",
    "Extractor",
    "Finding",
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
    "endings",
    "extractor_for_content",
    "extractor_for_file",
    "hookimpl",
    "morphology_of",
    "quote",
    "record",
    "registry",
    "whole_words",
]
