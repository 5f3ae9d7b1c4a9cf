"""What Uyghur supplies for swapping names in training and for finding them when redacting."""

from collections.abc import Sequence

from lowres_ner.plugin import Morphology, WordKind
from lowres_ner_ug.names import recognition
from lowres_ner_ug.names.grammar import CASE_OF, decline
from lowres_ner_ug.names.lists import GIVEN_NAMES, LEXICON, ROLE_WORDS

__all__ = ["GIVEN_NAMES", "LEXICON", "MORPHOLOGY", "ROLE_WORDS"]


class _UyghurMorphology(Morphology):
    """A suffix raises the last vowel of its stem, and agrees with it."""

    def stems(self, word: str) -> Sequence[str]:
        return recognition.stems(word)

    def inflect_like(self, name: str, word: str) -> str:
        suffix = max((s for s in CASE_OF if word.endswith(s) and len(word) > len(s) + 1), key=len, default="")
        return decline(name, CASE_OF[suffix]) if suffix and word not in GIVEN_NAMES else name

    def kind(self, word: str) -> WordKind:
        return recognition.kind(word)


MORPHOLOGY = _UyghurMorphology(CASE_OF)
