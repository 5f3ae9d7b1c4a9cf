"""ISO 639 codes, with names from python-iso639 and CLDR's likely scripts from langcodes."""

import re
from dataclasses import dataclass
from difflib import get_close_matches

from lowres_ner.text.scripts import DETECTED_AS, SCRIPT_CODES

_TAG = re.compile("([a-z]{2,3})(?:-([a-z]{4}))?(?:-(?:[a-z]{2}|[0-9]{3}))?")


@dataclass(frozen=True)
class IsoLanguage:
    """`code` is the shortest code, and `script` is empty where the usual one is not known."""

    code: str
    name: str
    script: str = ""
    three_letters: str = ""
    macrolanguage: str = ""


def iso_language(tag: str) -> IsoLanguage | None:
    """The language of an ISO 639 code. A script and a region may follow, as in sr-Latn and pt-BR."""
    import iso639
    from langcodes.data_dicts import LIKELY_SUBTAGS

    parts = _TAG.fullmatch(tag.lower().replace("_", "-"))
    if parts is None:
        return None
    by_code = (
        known for known in iso639.ALL_LANGUAGES if parts[1] in (known.part1, known.part3, known.part2b, known.part2t)
    )
    found = min(by_code, key=lambda known: known.status != "A", default=None)
    if found is None:
        return None
    code = found.part1 or found.part3
    macrolanguage = iso639.Language.from_part3(found.macrolanguage) if found.macrolanguage else None
    wider = (macrolanguage.part1 or macrolanguage.part3) if macrolanguage else ""
    likely = LIKELY_SUBTAGS.get(code) or LIKELY_SUBTAGS.get(wider or code)
    script = (parts[2] or (likely.split("-")[1] if likely else "")).title()
    script = DETECTED_AS.get(script, script)
    if parts[2] and script not in SCRIPT_CODES:
        return None
    name = re.sub(r" \((macrolanguage|individual language)\)", "", found.name)
    return IsoLanguage(code, name, script if script in SCRIPT_CODES else "", found.part3, wider)


def code_for_name(name: str) -> str | None:
    """The code of the language whose English name is most like `name`, if any is close."""
    import iso639

    # Of two languages with one name, the one with a two-letter code is the better known, so it comes last.
    ordered = sorted(iso639.ALL_LANGUAGES, key=lambda known: (bool(known.part1), known.part3))
    codes = {
        spelling.partition(" (")[0].lower(): known.part1 or known.part3
        for known in ordered
        if known.status == "A"
        for spelling in (known.name, *(other.print for other in known.other_names or ()))
    }
    close = get_close_matches(name.lower(), codes, n=1, cutoff=0.8)
    return codes[close[0]] if close else None
