"""What a language plugin describes."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

import regex

from lowres_ner.errors import DataError, UsageError, unknown
from lowres_ner.plugin.lexicon import Lexicon
from lowres_ner.plugin.morphology import Morphology
from lowres_ner.plugin.script import Script
from lowres_ner.text import Document, Offsets, Rewritten, Rule, Span, Words, edges
from lowres_ner.text.rewrite import compile_pattern, rewrite
from lowres_ner.text.scripts import detect_script
from lowres_ner.text.shared_rules import COMPOSE, DIGITS, INVISIBLES, SPACES
from lowres_ner.text.splitting import SENTENCE_END, WORD, Splitter

if TYPE_CHECKING:  # pydantic is slow to import, and every command loads this module.
    from lowres_ner.plugin.language_spec import LanguageSpec

log = logging.getLogger("lowres_ner")

_LINE_BREAK = r"[\n\r\v\f\x85\u2028\u2029]"


@dataclass(frozen=True, eq=False)
class Language:
    """A language, with its usual script first.

    `rules` normalise. `word` and `sentence_end` are patterns, and `punctuation` is what ends clauses.
    `variants` turn a normalised word into the way that it is often mistyped, for data augmentation.
    Raise `normalization_version` whenever the words change, and put the old values of the changed fields
    into `earlier_versions`, so that stored models keep reading text as they did.
    `separator` is the character that usually parts words; no rule may look across it. With `keep_separator`,
    a word's form ends with the separator that follows it, which its offsets still leave out.
    `cautions` maps a pattern to the warning that the first text to match it gets.
    """

    code: str
    name: str
    scripts: Sequence[Script]
    normalization_version: int = 1
    extractor: str | None = None
    schemas: Sequence[str] = ()
    starter: str | None = None
    samples: Sequence[str] = ()
    ocr: Mapping[str, str] = field(default_factory=dict)
    sections: Mapping[str, tuple[Sequence[str], Sequence[str]]] = field(default_factory=dict)
    given_names: Sequence[str] = ()
    role_words: Sequence[str] = ()
    suffixes: Sequence[str] = ()
    rules: Sequence[Rule] = (INVISIBLES, SPACES, COMPOSE, DIGITS)
    word: str = WORD
    sentence_end: str = SENTENCE_END
    punctuation: str = edges.PUNCTUATION
    separator: str = " "
    keep_separator: bool = False
    cautions: Mapping[str, str] = field(default_factory=dict)
    lexicon: Lexicon = field(default_factory=Lexicon)
    morphology: Morphology | None = None
    variants: Sequence[Rule] = ()
    earlier_versions: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)
    derived_from: LanguageSpec | None = None

    @property
    def generic(self) -> bool:
        """Whether the language has no plugin of its own, and so takes any script."""
        return False

    @property
    def undetermined(self) -> bool:
        """Whether it stands for any language at all."""
        return self.generic and self.derived_from is None

    @property
    def spec(self) -> LanguageSpec:
        """What a model stores, for `registry.languages.restore`."""
        from lowres_ner.plugin.language_spec import LanguageSpec

        return self.derived_from or LanguageSpec(code=self.code, version=self.normalization_version)

    def at_version(self, version: int) -> Self:
        """The language as it read text at that normalisation version. A DataError if the plugin lacks it."""
        if version == self.normalization_version:
            return self
        if version not in self.earlier_versions:
            raise DataError(
                f"this model was trained with version {version} of the {self.name} normaliser, but version "
                f"{self.normalization_version} is installed, and it would read the text differently. "
                "Install the plugin's matching release, or train again."
            )
        return replace(self, normalization_version=version, **self.earlier_versions[version])

    def derive(self, spec: LanguageSpec) -> Self:
        """This language under the code and name of `spec`, with its letter rules before the language's own."""
        variants = [Rule.table(spec.rules.variants)] if spec.rules.variants else []
        return replace(
            self,
            code=spec.code,
            name=spec.name or self.name,
            scripts=[replace(self.script(code), plain="") for code in spec.scripts or self._scripts],
            rules=(INVISIBLES, COMPOSE, *spec.rules.normalization(), *self.rules),
            variants=(*variants, *self.variants),
            earlier_versions={},
            derived_from=spec,
        )

    def script(self, code: str) -> Script:
        if code.title() not in self._scripts:
            raise unknown(f"{self.name} script", code, self._scripts)
        return self._scripts[code.title()]

    def detect_script(self, text: str, prefer: str | None = None) -> str | None:
        """The ISO 15924 code of the text's script, also a foreign one; None if it has no letter."""
        return detect_script(text, self._scripts, prefer)

    def main_script(self, texts: Iterable[str]) -> str:
        """The script of a corpus. A DataError if it is none of this language's."""
        sizes: Counter[str] = Counter()
        for text in texts:
            if code := self.detect_script(text):
                sizes[code] += len(text)
        if not sizes:
            raise DataError("the texts hold no letter. Check that this is the right file.")
        code = sizes.most_common(1)[0][0]
        try:
            return self.script(code).code
        except UsageError:
            raise DataError(
                f"the texts are in the script {code}, but {self.name} is written in "
                f"{', '.join(self._scripts)}. Check --lang."
            ) from None

    def can_read(self, source: str | None, target: str) -> bool:
        """Whether a model of the script `target` can read text in the script `source`."""
        if source is None or source == target:
            return True
        return source in self._scripts and target in self._scripts[source].transliterations

    def normalize(self, text: str, to: str | None = None, source: str | None = None) -> Rewritten:
        """Normalise, with the way back to the text's offsets. The arguments are those of `words`."""
        return self._splitter(text, to, source).normalize(text)

    def words(self, text: str, to: str | None = None, source: str | None = None) -> Words:
        """Split and normalise. `source` is detected if not given; `to` transliterates where it can."""
        return self._splitter(text, to, source).words(text)

    def readable_source(self, text: str, script: str) -> str | None:
        """The script to read a corpus's record in. One that cannot be turned into `script` is read as it stands."""
        source = self.detect_script(text, prefer=script)
        if not self.can_read(source, script):
            return script
        if source not in (None, script):
            try:
                self.words(text, to=script, source=source)
            except DataError:
                return script
        return source

    def sentences(self, text: str) -> list[Offsets]:
        """The sentences, without the whitespace around them. None crosses a line break."""
        found, start = [], 0
        for end in (*(match.end() for match in self._sentence_ends(text)), len(text)):
            part = text[start:end]
            if stripped := part.strip():
                first = end - len(part.lstrip())
                found.append((first, first + len(stripped)))
            start = end
        return found

    def trim(self, text: str, start: int, end: int) -> Offsets:
        """The span without edge whitespace, invisibles and sentence punctuation. It may come out empty."""
        return edges.trim(text, start, end, self.punctuation)

    def entity_edges(self, document: Document, span: Span) -> Offsets:
        """A labelled span as its corpus meant it: it loses only blanks, and punctuation glued to a token."""
        return edges.entity_edges(document, span, self.punctuation)

    def variant(self, forms: Sequence[str]) -> list[str]:
        """Normalised words as they come out when typed carelessly, such as without diacritics."""
        return list(map(self._vary, forms)) if self.variants else list(forms)

    @cached_property
    def _vary(self) -> Callable[[str], str]:
        @lru_cache(1 << 16)
        def vary(form: str) -> str:
            typed = rewrite(form, self.variants, rounds=1).text
            return form if typed == form else rewrite(typed, self.rules).text or form

        return vary

    @cached_property
    def _sentence_ends(self) -> Callable[[str], Iterable[regex.Match[str]]]:
        return compile_pattern(f"{_LINE_BREAK}|{self.sentence_end}").finditer

    @cached_property
    def _scripts(self) -> dict[str, Script]:
        return {script.code: script for script in self.scripts}

    @cached_property
    def _splitters(self) -> dict[tuple[str | None, str | None], Splitter]:
        return {}

    @cached_property
    def _pending_cautions(self) -> dict[str, regex.Pattern[str]]:
        return {message: compile_pattern(pattern) for pattern, message in self.cautions.items()}

    def _splitter(self, text: str, to: str | None, source: str | None) -> Splitter:
        for message, pattern in list(self._pending_cautions.items()):
            if pattern.search(text) and self._pending_cautions.pop(message, None):
                log.warning(message)
        if source is None and any(script.rules or (to and script.transliterations) for script in self.scripts):
            source = self.detect_script(text, to)
        script = self._scripts.get(source or "", Script(""))
        convert = script.transliterations.get(to or "")
        key = (script.code if script.rules or convert else None, to if convert else None)
        if key not in self._splitters:
            rules, plain = (*self.rules, *script.rules), [known.plain for known in self.scripts]
            self._splitters[key] = Splitter(rules, self.word, plain, self.separator, self.keep_separator, convert)
        return self._splitters[key]
