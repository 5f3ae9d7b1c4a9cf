"""Finding a lexicon's phrases among a text's words, in any of the language's scripts and with suffixes."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lowres_ner.errors import DataError
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.lexicon import Lexicon
from lowres_ner.plugin.morphology import Morphology
from lowres_ner.text import GAPS

_CACHED_WORDS = 50_000


class PhraseMatch(NamedTuple):
    """The words from `start` up to `stop` are a phrase that the lexicon has under these `types`."""

    start: int
    stop: int
    types: frozenset[str]


def morphology_of(language: Language) -> Morphology:
    """The language's own morphology, or the one that follows from its suffixes."""
    return language.morphology or Morphology(language.suffixes)


@lru_cache(maxsize=32)
def word_keys(language: Language) -> Callable[[str], str]:
    """The function that spells a normalised word as lists are looked up: in small letters and one script."""
    first = language.scripts[0].code if language.scripts else ""
    converts = any(first in script.transliterations for script in language.scripts)

    @lru_cache(maxsize=_CACHED_WORDS)
    def key(form: str) -> str:
        form = form.rstrip(GAPS) or form
        try:
            spelt = "".join(language.words(form, to=first).forms) if converts else form
        except DataError:  # A foreign word need not have a spelling in that script.
            spelt = form
        # A dotted capital I leaves its dot behind in small letters.
        return (spelt.lstrip("-") or spelt or form).casefold().replace("i\N{COMBINING DOT ABOVE}", "i")

    return key


class PhraseMatcher:
    """Finds the phrases of `lexicon` in texts of `language`.

    Letter case and the punctuation inside a phrase do not count. With `inflected`, its last word may have suffixes.
    """

    def __init__(self, lexicon: Lexicon, language: Language, *, inflected: bool = True) -> None:
        self._key = word_keys(language)
        stems = morphology_of(language).stems if inflected else lambda word: [word]
        self._stems = lru_cache(maxsize=_CACHED_WORDS)(stems)
        self._may_open = lru_cache(maxsize=_CACHED_WORDS)(self._opens_a_phrase)
        self._types: dict[tuple[str, ...], frozenset[str]] = {}
        self._heads: set[tuple[str, ...]] = set()
        for kind in lexicon.types:
            for phrase in lexicon.phrases(kind):
                if keys := [self._key(form) for form in language.words(phrase).forms if _is_word(form)]:
                    entry = (*keys[:-1], max(self._stems(keys[-1]), key=len))
                    self._types[entry] = self._types.get(entry, frozenset()) | {kind}
                    self._heads.update(entry[:size] for size in range(1, len(entry)))

    def _opens_a_phrase(self, key: str) -> bool:
        return (key,) in self._heads or any((stem,) in self._types for stem in self._stems(key))

    def find(self, forms: Sequence[str]) -> Iterator[PhraseMatch]:
        """Every match among these normalised words, overlapping ones too, by start and then by length."""
        if not self._types:
            return
        words = [(index, self._key(form)) for index, form in enumerate(forms) if _is_word(form)]
        for first, (start, opening) in enumerate(words):
            if not self._may_open(opening):
                continue
            head: tuple[str, ...] = ()
            for position in range(first, len(words)):
                index, key = words[position]
                if found := [types for stem in self._stems(key) if (types := self._types.get((*head, stem)))]:
                    yield PhraseMatch(start, index + 1, frozenset().union(*found))
                if (head := (*head, key)) not in self._heads:
                    break

    def tags(self, forms: Sequence[str]) -> list[set[str]]:
        """For each word, its place in the phrases that cover it, as features: {"B-GIVEN", "I-ORG"}."""
        tags: list[set[str]] = [set() for _ in forms]
        for start, stop, types in self.find(forms):
            for index in range(start, stop):
                tags[index].update(f"{'I' if index > start else 'B'}-{kind}" for kind in types)
        return tags


def _is_word(form: str) -> bool:
    return form.isalnum() or any(map(str.isalnum, form))
