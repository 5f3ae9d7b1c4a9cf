"""How a noun or a name takes a case suffix."""

BACK, FRONT, NEUTRAL = "اوۇ", "ەۆۈ", "ىې"
VOWELS = BACK + FRONT + NEUTRAL
# Final b, d, g and gh are pronounced voiceless, and take the voiceless suffixes.
_VOICELESS = "پتچخسشفقكھبدگغ"

# Each case after a voiced sound (back, front), then after a voiceless one (back, front).
CASES = {
    "gen": ("نىڭ",) * 4,
    "acc": ("نى",) * 4,
    "dat": ("غا", "گە", "قا", "كە"),
    "loc": ("دا", "دە", "تا", "تە"),
    "abl": ("دىن", "دىن", "تىن", "تىن"),
    "rel": ("دىكى", "دىكى", "تىكى", "تىكى"),
}
CASE_OF = {suffix: case for case, suffixes in CASES.items() for suffix in suffixes}


def is_front(word: str) -> bool:
    """The last vowel that is not neutral decides. Without one, k and g make a word front."""
    if word.endswith("ىك"):
        return True
    for letter in reversed(word):
        if letter in BACK + FRONT:
            return letter in FRONT
    return "ك" in word or "گ" in word


def raised(word: str) -> str:
    """A final a or e of a longer word becomes i before a suffix."""
    longer = sum(letter in VOWELS for letter in word) > 1
    return word[:-1] + "ى" if longer and word[-1] in "اە" else word


def decline(phrase: str, case: str) -> str:
    """The phrase in this case. After a mask or a Latin letter the suffix stands apart."""
    *head, word = phrase.split(" ")
    suffix = CASES[case][2 * (word[-1] in _VOICELESS) + is_front(word)]
    joined = "\N{ARABIC LETTER HAMZA}" <= word[-1] <= "\N{ARABIC LETTER AE}"
    return " ".join([*head, raised(word) + suffix] if joined else [*head, word, suffix])
