"""Finding plugins through the `lowres_ner` entry-point group, on first use."""

import logging
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any, Generic, TypeVar

import pluggy

from lowres_ner.errors import LowresNerError, unknown
from lowres_ner.plugin.data import Dataset
from lowres_ner.plugin.formats import Format
from lowres_ner.plugin.hooks import GROUP, Command, Hooks
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.language_lookup import LanguageLookup
from lowres_ner.plugin.methods import Method, Preset
from lowres_ner.plugin.schema import Schema
from lowres_ner.plugin.text_extractors import TextExtractor
from lowres_ner.plugin.vocabulary import Encoder, Extractor, Initialiser

T = TypeVar("T")
log = logging.getLogger("lowres_ner")
broken: dict[str, str] = {}
"""Why each plugin that failed did so, by the plugin's name."""


def _report(plugin: str, error: Exception) -> None:
    if plugin not in broken:
        broken[plugin] = f"{type(error).__name__}: {error}"
        log.warning('the plugin "%s" is broken (%s). Mend or uninstall it.', plugin, broken[plugin])


@cache
def manager() -> pluggy.PluginManager:
    plugins = pluggy.PluginManager(GROUP)
    plugins.add_hookspecs(Hooks)
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.value):
        try:
            plugins.register(entry.load(), entry.value)
            plugins.check_pending()
        except Exception as error:
            if plugins.has_plugin(entry.value):
                plugins.unregister(name=entry.value)
            _report(entry.value, error)
    return plugins


class Registry(Mapping[str, T], Generic[T]):
    """All things of one kind, by name. `find` gives the error that users should see."""

    def __init__(self, kind: str, hook: str, expected: type[T], key: str = "name", advice: str = "") -> None:
        self.kind, self._hook, self._expected, self._key, self._advice = kind, hook, expected, key, advice
        self._claims: dict[str, list[tuple[str, T]]] | None = None

    def claims(self) -> dict[str, list[tuple[str, T]]]:
        """For each name, the plugins that claim it and what they offer."""
        if self._claims is None:
            claims: dict[str, list[tuple[str, T]]] = {}
            # One plugin at a time, so that a broken one takes no other down.
            for hook in getattr(manager().hook, self._hook).get_hookimpls():
                try:
                    items = list(hook.function())
                    if not all(isinstance(item, self._expected) for item in items):
                        raise TypeError(f"{self._hook} must return {self._expected.__name__} objects")
                except Exception as error:
                    _report(hook.plugin_name, error)
                    continue
                for item in items:
                    claims.setdefault(getattr(item, self._key), []).append((hook.plugin_name, item))
            self._claims = claims
        return self._claims

    def __getitem__(self, name: str) -> T:
        (_, item), *rivals = claims = self.claims()[name]
        if rivals:
            plugins = " and ".join(f'"{plugin}"' for plugin, _ in claims)
            raise LowresNerError(f'the plugins {plugins} both claim the {self.kind} "{name}". Uninstall one.')
        return item

    def __iter__(self) -> Iterator[str]:
        return iter(self.claims())

    def __len__(self) -> int:
        return len(self.claims())

    def find(self, name: str) -> T:
        for spelling in (name, name.lower()):
            if spelling in self:
                return self[spelling]
        raise unknown(self.kind, name, self, self._advice)


class LanguageRegistry(LanguageLookup, Registry[Language]):
    """The languages of plugins. `find` also takes any ISO 639 code and a file of letter rules."""


languages = LanguageRegistry("language", "lowres_ner_languages", Language, key="code")
encoders = Registry("encoder", "lowres_ner_encoders", Encoder)
formats = Registry("format", "lowres_ner_formats", Format)
text_extractors = Registry("text extractor", "lowres_ner_text_extractors", TextExtractor)
datasets = Registry("data set", "lowres_ner_datasets", Dataset)
schemas = Registry("schema", "lowres_ner_schemas", Schema)
recipes = Registry("recipe", "lowres_ner_recipes", Preset)
extractors = Registry("vocabulary extractor", "lowres_ner_extractors", Extractor)
initialisers = Registry("embedding initialiser", "lowres_ner_initialisers", Initialiser)
methods = Registry("method", "lowres_ner_methods", Method)
commands = Registry("command", "lowres_ner_commands", Command)
ALL: tuple[Registry[Any], ...] = (
    languages, encoders, formats, text_extractors, datasets, schemas, recipes, extractors, initialisers,
    methods, commands,
)  # fmt: skip
