"""From what a user or a stored model calls a language to the language itself."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lowres_ner.errors import DataError, LowresNerError, UsageError, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin.generic_language import GenericLanguage
from lowres_ner.plugin.iso639 import IsoLanguage, code_for_name, iso_language
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.script import standard_script

if TYPE_CHECKING:  # pydantic is slow to import, and every command loads this module.
    from lowres_ner.plugin.language_spec import LanguageSpec, LetterRules

log = logging.getLogger("lowres_ner")


class LanguageLookup(Mapping[str, Language]):
    """The ways to find a language, for a mapping of the plugins' languages by code."""

    @property
    def default(self) -> GenericLanguage:
        """The language to use when none is named. Languages without a plugin are built on it."""
        for code in self:
            try:
                language = self[code]
            except LowresNerError:  # Two plugins claim this code, which matters only to those who ask for it.
                continue
            if isinstance(language, GenericLanguage):
                return language
        raise LowresNerError("no installed plugin offers a generic language. Install lowres-ner again.")

    def find(self, name: StrPath | Language) -> Language:
        """The language for a plugin's code, any ISO 639 code, or the path of a TOML file of letter rules."""
        if isinstance(name, Language):
            return name
        name = os.fspath(name)
        if name.lower().endswith(".toml"):
            return self._from_file(Path(name))
        if plugin := self._plugin(name, name.lower()):
            return plugin
        if name not in self._found:
            iso = iso_language(name)
            if iso is None:
                raise self._unknown(name)
            self._found[name] = self._plugin(iso.code, iso.macrolanguage) or self._generic(iso)
            log.info("%s is read as %s.", name, _described(self._found[name]))
        return self._found[name]

    def restore(self, spec: LanguageSpec) -> Language:
        """The language exactly as a stored model had it, whichever plugins were installed since."""
        code = spec.base or spec.code
        if code not in self:
            raise DataError(f'this model needs the plugin for the language "{code}". Install it.')
        language = self[code].at_version(spec.version)
        return language.derive(spec) if spec.base else language

    @cached_property
    def _found(self) -> dict[str, Language]:
        return {}

    def _plugin(self, *codes: str) -> Language | None:
        return next((self[code] for code in codes if code in self), None)

    def _generic(self, iso: IsoLanguage, rules: LetterRules | None = None) -> Language:
        from lowres_ner.plugin.language_spec import LanguageSpec, LetterRules

        rules = rules or LetterRules()
        base = self.default
        spec = LanguageSpec(
            code=iso.code,
            version=base.normalization_version,
            base=base.code,
            name=iso.name,
            scripts=(iso.script,) if iso.script else (),
            ocr={iso.script: pack} if iso.script and (pack := base.ocr_pack(iso)) else {},
            rules=rules.over(base.default_rules(iso)),
        )
        return base.derive(spec)

    def _from_file(self, path: Path) -> Language:
        from lowres_ner.plugin.language_file import read_language_file
        from lowres_ner.plugin.language_spec import LetterRules

        file = read_language_file(path)
        rules = file.over(LetterRules())
        iso = iso_language(file.code)
        plugin = self._plugin(file.code, *((iso.code, iso.macrolanguage) if iso else ()))
        if plugin is None and iso is None and not file.name:
            raise DataError(f'"{file.code}" is not an ISO 639 code. Correct it, or give the language a name.', path)
        try:
            script = file.script and (plugin.script if plugin else standard_script)(file.script).code
        except UsageError as error:
            raise DataError(str(error), path) from None
        if plugin and not plugin.generic:
            return plugin.derive(
                plugin.spec.model_copy(update={"base": plugin.code, "name": file.name, "rules": rules})
            )
        iso = iso or IsoLanguage(file.code, file.name)
        return self._generic(replace(iso, name=file.name or iso.name, script=script or iso.script), rules)

    def _unknown(self, name: str) -> UsageError:
        advice = "Any other ISO 639 code works too, such as ne or ckb, and so does a .toml file of letter rules."
        if len(name) > 3 and (code := code_for_name(name)):
            return UsageError(f'unknown language "{name}". Did you mean "{code}"? --lang takes an ISO 639 code.')
        return unknown("language", name, self, advice)


def _described(language: Language) -> str:
    return f"{language.name}, which has no plugin and gets its script's defaults" if language.generic else language.name
