"""The generic language: it takes whatever script its corpus is in, and changes no spelling."""

from lowres_ner.plugin import GenericLanguage
from lowres_ner.text import WORD, rules
from lowres_ner_und import arabic, diacritics, syllables

# Two Ethiopic word spaces are how a full stop is often typed.
_WORD = f"\N{ETHIOPIC WORDSPACE}{{2}}|{WORD}"
_RULES = (rules.INVISIBLES, rules.SPACES, rules.COMPOSE, rules.DIGITS)

GENERIC = GenericLanguage(
    code="und",
    name="Any language",
    scripts=(),
    rules=(rules.presentation_forms({}), rules.TATWEEL, *_RULES),
    word=f"{syllables.WORD}|{_WORD}",
    variants=(*diacritics.DROPPED, arabic.ARABIC_KEYBOARD),
    default_rules=arabic.letter_rules,
    normalization_version=2,
    earlier_versions={1: {"rules": _RULES, "word": _WORD}},
    schemas=("general", "masakhaner"),
    samples=("Dolma left Lhasa for Kampala in 2018.", "我住在拉萨。", "አበበ፡ወደ፡ጎንደር፡ሄደ።", "မောင်မောင်ရန်ကုန်သို့သွားသည်။"),
)
