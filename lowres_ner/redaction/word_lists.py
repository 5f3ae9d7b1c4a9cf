"""What a language's lexicon and morphology say about single words."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from lowres_ner.plugin import Language, Lexicon, PhraseMatcher, WordKind, morphology_of
from lowres_ner.plugin.phrases import word_keys

CUES = (
    "TITLE", "KIN", "AND", "SEX", "PLACE", "BORN", "DATE", "MONEY", "NUMBER", "NUMERAL", "FIRST_ONLY",
    "NAME_LIKE", "NAME_FIELD", "ADDRESS_FIELD",
)  # fmt: skip
"""The lexicon's types of words that say what their neighbours are."""
_PATTERN = "PATTERN:"
# With this many everyday words listed, a word that is none of them is worth a second look.
_ENOUGH_WORDS = 300
_SHORTEST_STEM = 3


class Entry(NamedTuple):
    """One word. `key` is its spelling for look-ups, and `inflected` says that it surely has a suffix."""

    key: str
    kind: WordKind
    inflected: bool
    script: str | None


class WordLists:
    """A language's lexicon, with its `given_names` and `role_words`, ready for look-ups."""

    def __init__(self, language: Language) -> None:
        lexicon = language.lexicon | Lexicon({"GIVEN": language.given_names, "ROLE": language.role_words})
        self.language, self.key = language, word_keys(language)
        self._morphology = morphology_of(language)
        self.stems = lru_cache(maxsize=50_000)(self._morphology.stems)
        self.look_up = lru_cache(maxsize=50_000)(self._look_up)
        self.cues = PhraseMatcher(lexicon.only(CUES), language)
        self.roles = PhraseMatcher(lexicon.only(["ROLE"]), language, inflected=False)
        self.names = PhraseMatcher(lexicon.only(["GIVEN", "AMBIGUOUS"]), language)
        self.suffixes = frozenset(map(self.key, language.suffixes))
        self.knows_words = len(lexicon.phrases("WORD")) >= _ENOUGH_WORDS
        self.knows_births = bool(lexicon.phrases("BORN"))
        self.patterns = [
            (kind.removeprefix(_PATTERN), regex.compile(pattern))
            for kind in lexicon.by_type
            if kind.startswith(_PATTERN)
            for pattern in lexicon.phrases(kind)
        ]
        self._given, self._ambiguous = self._words(lexicon, "GIVEN"), self._words(lexicon, "AMBIGUOUS")
        self._everyday = self._words(lexicon, "WORD", "ROLE", "TITLE", "AND", "PLACE", "BORN", "DATE", "NUMBER")
        self._case_endings = sorted(map(self.key, lexicon.phrases("CASE_ENDING")), key=len, reverse=True)
        self._name_endings = tuple(map(self.key, lexicon.phrases("NAME_ENDING")))

    def _words(self, lexicon: Lexicon, *types: str) -> frozenset[str]:
        phrases = (self.language.words(phrase).forms for phrase in lexicon.phrases(*types))
        return frozenset(self.whole(self.key(forms[0])) for forms in phrases if len(forms) == 1)

    def whole(self, key: str) -> str:
        """The word spelt as its stems are."""
        return max(self.stems(key), key=len)

    def base(self, key: str, attested: Collection[str] = ()) -> str:
        """A name without the suffixes that it surely has. `attested` holds stems that other words show to be real."""
        stems = sorted(self.stems(key), key=len)
        if listed := [stem for stem in stems if stem in self._given or stem in self._ambiguous]:
            return listed[-1]
        if found := next((stem for stem in stems if stem in attested), None):
            return found
        if key.endswith(self._name_endings):
            return stems[-1]
        cuts = [len(key) - len(ending) for ending in self._case_endings if key.endswith(ending)]
        sure = (s for s in stems if len(s) >= _SHORTEST_STEM and (len(s) in cuts or s.endswith(self._name_endings)))
        return next(sure, stems[-1])

    def is_listed(self, key: str) -> bool:
        """Whether this is a form of one of the lexicon's names."""
        return any(stem in self._given or stem in self._ambiguous for stem in self.stems(key))

    def likely_stems(self, key: str) -> Sequence[str]:
        """The stems by which to look for a name's other forms. A short name may only seem to have a suffix."""
        base = self.base(key)
        return [s for s in self.stems(key) if len(s) >= len(base) or (len(s) > _SHORTEST_STEM and key[len(s) + 1 :])]

    def _look_up(self, form: str) -> Entry:
        key = self.key(form)
        script = self.language.detect_script(form)
        if not key[:1].isalpha() or any(map(str.isdigit, key)) or key in self.suffixes:
            return Entry(key, "word", key in self.suffixes, script)
        kind = self._morphology.kind(key) or self._kind(key)
        return Entry(key, kind, len(self.base(key)) < len(key), script)

    def _kind(self, key: str) -> WordKind:
        for stem in sorted(self.stems(key), key=len, reverse=True):
            if stem in self._ambiguous:
                return "both"
            if stem in self._given:
                return "both" if stem in self._everyday else "name"
            if stem in self._everyday and (stem == key or self.knows_words):
                return "word"
        ends = any(len(stem) > 2 * _SHORTEST_STEM and stem.endswith(self._name_endings) for stem in self.stems(key))
        return "name" if ends else "unknown"


@lru_cache(maxsize=32)
def word_lists(language: Language) -> WordLists:
    """The lists of a language, which are prepared once."""
    return WordLists(language)
