"""A script, as one language uses it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from lowres_ner.errors import unknown
from lowres_ner.text import RIGHT_TO_LEFT, SCRIPT_CODES, UNSPACED, Rule, alphabet
from lowres_ner.text.scripts import DETECTED_AS


@dataclass(frozen=True)
class Script:
    """One way of writing a language. `code` is ISO 15924; `encoder` is the alias to suggest for it.

    `letters` is all that vocabulary expansion makes known: both cases, marks and punctuation.
    `rules` follow the language's own, in documents of this script only.
    `plain` is for speed alone. It promises that no rule changes a text of only these characters and ASCII
    digits and punctuation, and that a run of its letters is one word.
    `transliterations` maps another script's code to a function that spells one normalised word in it.
    """

    code: str
    letters: str = ""
    direction: Literal["ltr", "rtl", "ttb"] = "ltr"
    spaced: bool = True
    encoder: str = "xlmr"
    rules: Sequence[Rule] = ()
    plain: str = ""
    transliterations: Mapping[str, Callable[[str], str]] = field(default_factory=dict, hash=False)


def standard_script(code: str) -> Script:
    """A script as Unicode describes it, by its ISO 15924 code. A UsageError if it is not known."""
    code = DETECTED_AS.get(code.title(), code.title())
    if code not in (*SCRIPT_CODES, "Zzzz"):
        raise unknown("ISO 15924 script code", code, SCRIPT_CODES)
    return Script(code, alphabet(code), "rtl" if code in RIGHT_TO_LEFT else "ltr", spaced=code not in UNSPACED)
