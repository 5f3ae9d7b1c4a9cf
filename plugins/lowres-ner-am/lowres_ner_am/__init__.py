"""Amharic for lowres-ner."""

from lowres_ner.plugin import Language, Script, hookimpl
from lowres_ner.text import Rule, alphabet, rules

# Rows of letters that sound alike, and that writers swap freely. A row is one consonant with seven vowels.
SAME_SOUND = {"ሐ": "ሀ", "ኀ": "ሀ", "ሠ": "ሰ", "ዐ": "አ", "ፀ": "ጸ"}
HOMOPHONES = Rule.table(
    {chr(ord(old) + vowel): chr(ord(new) + vowel) for old, new in SAME_SOUND.items() for vowel in range(7)}
)
# A full stop is often typed as two word spaces.
FULL_STOP = Rule("\N{ETHIOPIC WORDSPACE}{2}", "\N{ETHIOPIC FULL STOP}")

LANGUAGE = Language(
    code="am",
    name="Amharic",
    scripts=(Script("Ethi", alphabet("Ethi")),),
    rules=(rules.INVISIBLES, rules.SPACES, rules.COMPOSE, rules.DIGITS, HOMOPHONES, FULL_STOP),
    normalization_version=1,
    schemas=("general", "masakhaner"),
    samples=("አበበ ወደ ጎንደር ሄደ።", "ፀሐይ፡በአዲስ፡አበባ፡ትኖራለች፡፡"),
    ocr={"Ethi": "amh"},
)


@hookimpl
def lowres_ner_languages() -> list[Language]:
    return [LANGUAGE]
