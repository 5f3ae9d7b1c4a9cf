"""The generic language: it takes whatever script its corpus is in, and changes no spelling."""

from lowres_ner.plugin import GenericLanguage, IsoLanguage
from lowres_ner.text import DROPPED_DIACRITICS, SYLLABLE, WORD, rules
from lowres_ner_und import arabic

# Two Ethiopic word spaces are how a full stop is often typed.
_WORD = f"\N{ETHIOPIC WORDSPACE}{{2}}|{WORD}"
_RULES = (rules.INVISIBLES, rules.SPACES, rules.COMPOSE, rules.DIGITS)
# Tesseract names its packs by the three-letter code, except for these.
_OCR_PACKS = {("zh", "Hani"): "chi_sim", ("sr", "Latn"): "srp_latn", ("ku", "Latn"): "kmr", ("uz", "Cyrl"): "uzb_cyrl"}


def _ocr_pack(language: IsoLanguage) -> str:
    return _OCR_PACKS.get((language.code, language.script), language.three_letters)


GENERIC = GenericLanguage(
    code="und",
    name="Any language",
    scripts=(),
    rules=(rules.presentation_forms({}), rules.TATWEEL, *_RULES),
    word=f"{SYLLABLE}|{_WORD}",
    variants=(*DROPPED_DIACRITICS, arabic.ARABIC_KEYBOARD),
    default_rules=arabic.letter_rules,
    ocr_pack=_ocr_pack,
    normalization_version=2,
    earlier_versions={1: {"rules": _RULES, "word": _WORD}},
    schemas=("general", "masakhaner"),
    samples=("Dolma left Lhasa for Kampala in 2018.", "我住在拉萨。", "አበበ፡ወደ፡ጎንደር፡ሄደ።", "မောင်မောင်ရန်ကုန်သို့သွားသည်။"),
)
