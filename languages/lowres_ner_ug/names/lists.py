"""The Uyghur lexicon, and the forms that its role words take."""

from pathlib import Path

from lowres_ner.plugin import Lexicon

LEXICON = Lexicon.read(*sorted((Path(__file__).parents[1] / "lexicon").glob("*.txt")))
GIVEN_NAMES = LEXICON.phrases("GIVEN")
SURNAMES = LEXICON.phrases("SURNAME")


def _forms(role: str) -> list[str]:
    """A role also stands before names as "its judge", "judges", "of the judges" and "its judges"."""
    if role.endswith("سى"):
        return [role, role[:-2] + "لىرى"]
    own = "سى" if role.endswith("ى") else "ى"
    return [role + ending for ending in ("", own, "لار", "لەر", "لاردىن", "لەردىن", "لىرى")]


ROLE_WORDS = tuple(dict.fromkeys(form for role in LEXICON.phrases("ROLE") for form in _forms(role)))
