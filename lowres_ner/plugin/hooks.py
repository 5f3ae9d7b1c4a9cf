"""The hooks. Each returns the things that a plugin adds, and imports them only when it is called."""

from collections.abc import Iterable
from dataclasses import dataclass

import pluggy

from lowres_ner.plugin.data import Dataset
from lowres_ner.plugin.formats import Format
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.methods import Method, Preset
from lowres_ner.plugin.schema import Schema
from lowres_ner.plugin.text_extractors import TextExtractor
from lowres_ner.plugin.vocabulary import Encoder, Extractor, Initialiser

GROUP = "lowres_ner"
hookimpl = pluggy.HookimplMarker(GROUP)
hookspec = pluggy.HookspecMarker(GROUP)


@dataclass(frozen=True)
class Command:
    """A subcommand. `target` is "module:name" of a click command, imported only when it runs."""

    name: str
    summary: str
    target: str


class Hooks:
    @hookspec
    def lowres_ner_languages(self) -> Iterable[Language]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_encoders(self) -> Iterable[Encoder]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_formats(self) -> Iterable[Format]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_text_extractors(self) -> Iterable[TextExtractor]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_datasets(self) -> Iterable[Dataset]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_schemas(self) -> Iterable[Schema]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_recipes(self) -> Iterable[Preset]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_extractors(self) -> Iterable[Extractor]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_initialisers(self) -> Iterable[Initialiser]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_methods(self) -> Iterable[Method]:
        raise NotImplementedError

    @hookspec
    def lowres_ner_commands(self) -> Iterable[Command]:
        raise NotImplementedError
