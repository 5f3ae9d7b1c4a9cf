"""What a language may know about its names beyond a list of them.

`Language.given_names` is either a plain sequence or one that also has the members of `Naming`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from lowres_ner.plugin.language import Language
from lowres_ner.plugin.phrases import morphology_of

Kind = Literal["name", "both", "word", "unknown"]
"""A word is surely a name, both a name and an everyday word, no name, or none that the language knows."""


@runtime_checkable
class Naming(Protocol):
    """Every word here is normalised, in the script of the given names."""

    @property
    def cues(self) -> Mapping[str, Collection[str]]:
        """Words that tell what their neighbours are. Each key is optional.

        "title" follows a name; "kin" follows a name with a suffix, as in "X's mother"; "and" joins names;
        "sex" opens someone's particulars; "place" follows a place's own name; "born" marks a birth date;
        "date" occurs inside dates; "money" follows an amount; "number" comes before someone's number.
        """
        ...

    def inflect_like(self, name: str, word: str) -> str:
        """The name in the case that `word` is in."""
        ...

    def stems(self, word: str) -> Sequence[str]:
        """What the word may be a form of, the likeliest first. Forms of one name share a stem."""
        ...

    def is_inflected(self, word: str) -> bool:
        """Whether the word has a suffix, and so ends the name that it is in."""
        ...

    def kind(self, word: str) -> Kind: ...


@dataclass(frozen=True)
class _PlainNaming:
    """The little that follows from a list of names and a list of suffixes."""

    names: frozenset[str]
    suffixes: tuple[str, ...]
    cues: Mapping[str, Collection[str]] = field(default_factory=dict)

    def inflect_like(self, name: str, word: str) -> str:
        return name  # A suffix in the wrong form would teach more harm than none.

    def stems(self, word: str) -> Sequence[str]:
        word = word.casefold()
        cut = (word.removesuffix(suffix) for suffix in self.suffixes if word.endswith(suffix))
        return [word, *(stem for stem in cut if len(stem) > 2)]

    def is_inflected(self, word: str) -> bool:
        return word.casefold() not in self.names and len(self.stems(word)) > 1

    def kind(self, word: str) -> Kind:
        return "unknown" if self.names.isdisjoint(self.stems(word)) else "name"


class _LexiconNaming:
    def __init__(self, language: Language) -> None:
        self._morphology = morphology_of(language)
        self.cues = {kind.lower(): language.lexicon.phrases(kind) for kind in language.lexicon.types}
        self.inflect_like, self.stems = self._morphology.inflect_like, self._morphology.stems
        for kind in ("given", "first_only", "ambiguous", "surname", "word", "verb", "role"):
            self.cues.pop(kind, None)

    def kind(self, word: str) -> Kind:
        return self._morphology.kind(word) or "unknown"

    def is_inflected(self, word: str) -> bool:
        stems = self.stems(word)
        return len(stems[0]) < len(word) and (len(stems) == 1 or word.endswith(("نىڭ", "نى")))


def naming_of(language: Language) -> Naming:
    if language.morphology:
        return _LexiconNaming(language)
    return _PlainNaming(frozenset(map(str.casefold, language.given_names)), tuple(language.suffixes))
