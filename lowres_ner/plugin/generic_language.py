"""The language that stands in for all those without a plugin."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from lowres_ner.plugin.iso639 import IsoLanguage
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.script import Script, standard_script

if TYPE_CHECKING:  # pydantic is slow to import, and every command loads this module.
    from lowres_ner.plugin.language_spec import LanguageSpec, LetterRules


def _no_rules(language: IsoLanguage) -> LetterRules:
    from lowres_ner.plugin.language_spec import LetterRules

    return LetterRules()


@dataclass(frozen=True, eq=False)
class GenericLanguage(Language):
    """A language that takes whatever script its corpus is in. `scripts` holds at most the likeliest.

    `default_rules` gives the letter rules for an ISO 639 language. A model stores them, so they can be
    improved without a new normalisation version. `ocr_pack` names its OCR pack.
    """

    default_rules: Callable[[IsoLanguage], LetterRules] = _no_rules
    ocr_pack: Callable[[IsoLanguage], str] = lambda language: ""

    @property
    def generic(self) -> bool:
        return True

    def script(self, code: str) -> Script:
        return standard_script(code)

    def can_read(self, source: str | None, target: str) -> bool:
        # Nothing is known about the language, and a Latin line is usual in any corpus.
        return source in (None, target, "Latn")

    def derive(self, spec: LanguageSpec) -> Self:
        return replace(super().derive(spec), ocr=spec.ocr)
