"""What a language plugin describes."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import regex

from lowres_ner.errors import DataError, UsageError, unknown
from lowres_ner.plugin.lexicon import Lexicon
from lowres_ner.plugin.morphology import Morphology
from lowres_ner.text import Offsets, Rewritten, Rule, Words
from lowres_ner.text.rewrite import compile_pattern
from lowres_ner.text.scripts import detect_script
from lowres_ner.text.shared_rules import COMPOSE, DIGITS, INVISIBLES, SPACES
from lowres_ner.text.splitting import GAPS, SENTENCE_END, WORD, Splitter

log = logging.getLogger("lowres_ner")

# Quotation marks, brackets, hyphens, % and masks are not here: they can be part of an entity.
PUNCTUATION = ".,;:!?…،؛؟۔。，、；：！？።፣፤፥፦፧।॥။၊។։།༎༏༐༑༔᠂᠃᠄᠈᠉"
_LINE_BREAK = r"[\n\r\v\f\x85\u2028\u2029]"
_BLANK = frozenset({"Zs", "Zl", "Zp", "Cc", "Cf"})


@dataclass(frozen=True)
class Script:
    """One way of writing a language. `code` is ISO 15924; `encoder` is the alias to suggest for it.

    `letters` is all that vocabulary expansion makes known: both cases, marks and punctuation.
    `rules` follow the language's own, in documents of this script only.
    `plain` is for speed alone. It promises that no rule changes a text of only these characters and ASCII
    digits and punctuation, and that a run of its letters is one word.
    `transliterations` maps another script's code to a function that spells one normalised word in it.
    """

    code: str
    letters: str = ""
    direction: Literal["ltr", "rtl", "ttb"] = "ltr"
    spaced: bool = True
    encoder: str = "xlmr"
    rules: Sequence[Rule] = ()
    plain: str = ""
    transliterations: Mapping[str, Callable[[str], str]] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, eq=False)
class Language:
    """A language, with its usual script first. Raise `normalization_version` whenever its words change.

    `rules` normalise. `word` and `sentence_end` are patterns, and `punctuation` is trimmed off entities.
    `separator` is the character that usually parts words; no rule may look across it.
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
    punctuation: str = PUNCTUATION
    separator: str = " "
    cautions: Mapping[str, str] = field(default_factory=dict)
    lexicon: Lexicon = field(default_factory=Lexicon)
    morphology: Morphology | None = None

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
                f"{', '.join(self._scripts)}. Check --lang; und takes any script."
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
        while start < end and self._is_edge(text[start]):
            start += 1
        while start < end and self._is_edge(text[end - 1]):
            end -= 1
        return start, end

    def _is_edge(self, character: str) -> bool:
        return character in self.punctuation or character in GAPS or unicodedata.category(character) in _BLANK

    @cached_property
    def _sentence_ends(self) -> "Callable[[str], Iterable[regex.Match[str]]]":
        return compile_pattern(f"{_LINE_BREAK}|{self.sentence_end}").finditer

    @cached_property
    def _scripts(self) -> dict[str, Script]:
        return {script.code: script for script in self.scripts}

    @cached_property
    def _splitters(self) -> dict[tuple[str | None, str | None], Splitter]:
        return {}

    @cached_property
    def _unsaid(self) -> "dict[str, regex.Pattern[str]]":
        return {message: compile_pattern(pattern) for pattern, message in self.cautions.items()}

    def _splitter(self, text: str, to: str | None, source: str | None) -> Splitter:
        for message, pattern in list(self._unsaid.items()):
            if pattern.search(text) and self._unsaid.pop(message, None):
                log.warning(message)
        if source is None and any(script.rules or (to and script.transliterations) for script in self.scripts):
            source = self.detect_script(text, to)
        script = self._scripts.get(source or "", Script(""))
        convert = script.transliterations.get(to or "")
        key = (script.code if script.rules or convert else None, to if convert else None)
        if key not in self._splitters:
            rules, plain = (*self.rules, *script.rules), [known.plain for known in self.scripts]
            self._splitters[key] = Splitter(rules, self.word, plain, self.separator, convert)
        return self._splitters[key]
