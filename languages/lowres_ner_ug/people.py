"""What Uyghur supplies for swapping names in training and for finding them when redacting."""

from lowres_ner_ug.names import recognition
from lowres_ner_ug.names.given import MEN, WOMEN
from lowres_ner_ug.names.grammar import CASE_OF, decline
from lowres_ner_ug.names.roles import CUES, ROLE_WORDS

__all__ = ["GIVEN_NAMES", "ROLE_WORDS"]


class _GivenNames(tuple[str, ...]):
    """The names, with the members of the engine's `Naming` protocol."""

    cues = CUES
    stems = staticmethod(recognition.stems)
    is_inflected = staticmethod(recognition.is_inflected)
    kind = staticmethod(recognition.kind)

    def inflect_like(self, name: str, word: str) -> str:
        suffix = max((s for s in CASE_OF if word.endswith(s) and len(word) > len(s) + 1), key=len, default="")
        return decline(name, CASE_OF[suffix]) if suffix and word not in self else name


GIVEN_NAMES = _GivenNames(dict.fromkeys([*MEN, *WOMEN]))
