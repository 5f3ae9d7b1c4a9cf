"""The generic language: it takes whatever script its corpus is in, and changes no spelling."""

from lowres_ner.errors import unknown
from lowres_ner.plugin import Language, Script
from lowres_ner.text import RIGHT_TO_LEFT, SCRIPT_CODES, UNSPACED, WORD, alphabet


class _Generic(Language):
    def script(self, code: str) -> Script:
        code = code.title()
        if code not in (*SCRIPT_CODES, "Zzzz"):
            raise unknown("script", code, SCRIPT_CODES)
        return Script(code, alphabet(code), "rtl" if code in RIGHT_TO_LEFT else "ltr", spaced=code not in UNSPACED)

    def can_read(self, source: str | None, target: str) -> bool:
        # Nothing is known about the language, and a Latin line is usual in any corpus.
        return source in (None, target, "Latn")


GENERIC = _Generic(
    code="und",
    name="Any language",
    scripts=(),
    # Two Ethiopic word spaces are how a full stop is often typed.
    word=f"\N{ETHIOPIC WORDSPACE}{{2}}|{WORD}",
    schemas=("general", "masakhaner"),
    samples=("Dolma left Lhasa for Kampala in 2018.", "我住在拉萨。", "አበበ፡ወደ፡ጎንደር፡ሄደ።"),
)
