"""Telling names from other words by their stems and their shape."""

import re
from functools import cache, lru_cache

from lowres_ner.plugin import WordKind
from lowres_ner_ug.names.grammar import CASE_OF, raised
from lowres_ner_ug.names.lists import GIVEN_NAMES, LEXICON, ROLE_WORDS, SURNAMES
from lowres_ner_ug.names.sounds import Likeness

_CASE = "|".join([*CASE_OF, "دەك", "تەك", "نىڭكى", "نىڭدىن", "نىڭغا", "[غقگك]ىچە", "چە"])
# What a name can carry: "and company", a case, "too" or "only", "it is".
_NAME_SUFFIXES = re.compile(f"(?:لار|لەر)?(?:{_CASE})?(?:مۇ|لا|دۇر|تۇر)?")
_NOUN_SUFFIXES = re.compile(
    f"(?:چى|خان[اى]|سىز|ن?ىنچى)?(?:ل[ىۇۈ][قك])?(?:لار|لەر|لىر)?(?:س?ى|ىمىز|ىڭىز)?(?:{_CASE})?(?:مۇ|لا)?"
)
_VERB_SUFFIXES = re.compile(
    "(?:[ىۇۈ]?(?:[لنش]|ۋال|ۋەت))?(?:م[اەى])?"
    f"(?:[ىۇۈ]?پ|[دت](?:ى|ىم|ۇم|ۈم|ۇق)|س[اە]م?|[ىۇۈ]?شى?(?:{_CASE})?|[ىي]مەن|[غقگك]ىلى|سۇن|م[اە]ي)"
)
# Endings of verbs and derived nouns. Short names end like this by chance, so a stem must come before them.
_WORD_SHAPE = re.compile(
    "(?:.{3}(?:[غق]ان|[گك]ەن|[غقگك]ىنى|[غقگك][ۇۈ]چى|م[اە][قك](?:چى|تا|تە)|[ىي]دۇ|پتۇ|ل[اە]پ|خان[اى]|[ىي]سى|لىرى)"
    "|.{4}(?:[ىۇۈ][پش]ى?|ل[ىۇۈ][قك]ى?|[لنشمرىا][دت]ى|چى|سىز|ىي|ىمەن|ىمىز))$"
)
# Parts from which names are built: "servant of", Muhammad, and endings such as "dear", "flower" and "lady".
_NAME_SHAPE = re.compile(
    "^(?:ئابد[ۇى]|ئابلى|مەمەت|مەمتى|مۇھەممە|بۈۋى|خۇداب|گۈل(?!ل)|نۇر(?!غۇن|ل)|دىل(?![ولى])).{3}"
    "|.{2}(?:گۈل|(?<!خا)نىس[اى]|بۈۋى|[اى]خۇن|ۇلل[اى]|مەمەت|مۇھەممەت|نىياز|ۋالدى|ۇدۇن)$"
    "|.{3}(?:جان|نۇر|قىز|بانۇ|بېكە|پاشا|ھاجى|بەردى|ئاي)$"
)
# These make a name only on another name.
_ADDED = ("خان", "بەگ", "باي", "شاھ", "ئاي", "اي", "ەم", "ە", "ى", "قارى", "كام", "ئاكا", "زات", "يار")


def _fold(word: str) -> str:
    """One spelling for a last vowel that suffixes raise, and for é, which writers mix up with i."""
    return raised(word).replace("ې", "ى")


def _skeleton(word: str) -> str:
    """A possessive or verbal suffix raises a and e anywhere in a stem."""
    return re.sub("[اەې]", "ى", word)


_AMBIGUOUS = frozenset(LEXICON.phrases("AMBIGUOUS"))
_BOTH = frozenset(map(_fold, [*_AMBIGUOUS, *(set(SURNAMES) - {*LEXICON.phrases("WORD")})]))
_NAMES = frozenset(map(_fold, GIVEN_NAMES)) - _BOTH
_LISTED = _NAMES | _BOTH
_NO_NAMES = LEXICON.phrases("WORD", "TITLE", "AND", "SEX", "PLACE", "BORN", "DATE", "MONEY", "NUMBER")
_WORDS = frozenset(word for phrase in (*_NO_NAMES, *ROLE_WORDS) for word in phrase.split())
_NOUNS = frozenset(map(_skeleton, _WORDS))
_VERBS = frozenset(map(_skeleton, LEXICON.phrases("VERB")))
LONGEST_WORD = 40
# How like a name an unlisted word must sound to count as one, and to count as one beside another.
_SURE, _LIKELY = 0.3, 0.15


@cache
def _likeness() -> Likeness:
    # Loans from the languages that names come from would teach that no word sounds like a name.
    words = _WORDS.union(LEXICON.phrases("VERB")).difference(LEXICON.phrases("NAME_LIKE"))
    return Likeness(_NAMES, map(_fold, words))


def _cuts(word: str, suffixes: re.Pattern[str]) -> list[str]:
    """The word without each run of these suffixes that it may end in, longest first."""
    ends = range(len(word), 1, -1) if len(word) <= LONGEST_WORD else [len(word)]
    return [word[:end] for end in ends if suffixes.fullmatch(word, end)] or [word]


@lru_cache(maxsize=50_000)
def stems(word: str) -> tuple[str, ...]:
    """A listed name is cut no further, so that a name which ends like a suffix stays whole."""
    found = [_fold(stem) for stem in _cuts(word, _NAME_SUFFIXES)]
    listed = next((stem for stem in found if stem in _LISTED), None)
    return (listed,) if listed else tuple(reversed(found))


def is_inflected(word: str) -> bool:
    # Many women's names end in what could be a locative or a dative, so those two prove nothing.
    return _fold(word) != stems(word)[0] and (stems(word)[0] in _LISTED or word.endswith(("نىڭ", "نى")))


def _is_everyday(word: str) -> bool:
    return any(
        stem in _WORDS or (stem != word and _skeleton(stem) in _NOUNS) for stem in _cuts(word, _NOUN_SUFFIXES)
    ) or any(_skeleton(stem) in _VERBS for stem in _cuts(word, _VERB_SUFFIXES) if stem != word)


def _is_built_like_a_name(stem: str) -> bool:
    halves = ((stem[:cut], stem[cut:]) for cut in range(3, min(len(stem), LONGEST_WORD)))
    return bool(_NAME_SHAPE.search(stem)) or any(
        (min(len(head), len(tail)) > 3 and _fold(head) in _LISTED and tail in _LISTED)
        or (_fold(head) in _NAMES and tail in _ADDED)
        or (head == "مەت" and tail in _LISTED)
        for head, tail in halves
    )


@lru_cache(maxsize=50_000)
def kind(word: str) -> WordKind:
    readings = stems(word)
    if word in _WORDS:
        return "both" if word in _AMBIGUOUS else "word"
    if readings[0] in _LISTED:
        return "name" if readings[0] in _NAMES else "both"
    if _is_everyday(word):
        return "word"
    sound = max((_likeness()(stem) for stem in readings if len(stem) > 3), default=0.0)
    if any(map(_is_built_like_a_name, readings)):
        return "name"
    if any(map(_WORD_SHAPE.search, _cuts(word, _NAME_SUFFIXES))):
        return "unknown" if sound >= _LIKELY else "word"
    return "name" if sound >= _SURE else "both" if sound >= _LIKELY else "unknown"
