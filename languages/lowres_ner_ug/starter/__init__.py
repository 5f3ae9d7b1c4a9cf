"""A model-written demonstration corpus of fictional theft reports, generated from a small grammar."""

import random
from collections.abc import Iterator, Mapping, Sequence

import regex

from lowres_ner.plugin import Splits
from lowres_ner.text import Document, Span
from lowres_ner_ug.names.grammar import decline
from lowres_ner_ug.names.lists import GIVEN_NAMES, SURNAMES
from lowres_ner_ug.names.recognition import stems
from lowres_ner_ug.starter.fillers import FILLERS
from lowres_ner_ug.starter.patterns import OPENINGS, SEQUELS, THEFTS

RECORDS = {"train": 480, "valid": 60, "test": 60}
TERMS = "Model-written demonstration data about invented people. Apache-2.0, like the rest of lowres-ner."
SEQUEL_SHARE = 0.4
_SLOT = regex.compile(r"\{(\w+)(?::(\w+))?\}")
_RECURRING = ("NHCS", "NHVI", "NASI")
_OWNERS = ("train", "train", "train", "valid", "test")


def generate() -> Splits:
    """The same corpus on every call. No name or sentence pattern occurs in two splits."""
    train, valid, test = (list(_reports(split)) for split in RECORDS)
    return Splits(train, valid, test, name="ug-starter", terms=TERMS, starter=True)


def share(items: Sequence[str], split: str) -> list[str]:
    """The items that belong to this split alone."""
    return [item for index, item in enumerate(items) if _OWNERS[index % len(_OWNERS)] == split]


def _reports(split: str) -> Iterator[Document]:
    rng = random.Random(split)
    # Two spellings of one name must not land in two splits.
    names = list({stems(name): name for name in GIVEN_NAMES}.values())
    fillers = {**FILLERS, "given": share(names, split), "surname": share(SURNAMES, split)}
    for number in range(1, RECORDS[split] + 1):
        parts = [OPENINGS, THEFTS, SEQUELS][: 2 + (rng.random() < SEQUEL_SHARE)]
        patterns = [rng.choice(share(part, split)) for part in parts]
        text = ""
        spans = []
        # A sequel speaks of the people and goods that the report has already named.
        known: dict[str, str] = {}
        for pattern in patterns:
            earlier = {label: phrase for label, phrase in known.items() if label in _RECURRING}
            text += " " if text else ""
            position = 0
            for slot in _SLOT.finditer(pattern):
                name, case = slot.groups()
                phrase = earlier.pop(name, None) or _expand(name, fillers, rng)
                known.setdefault(name, phrase)
                text += pattern[position : slot.start()]
                start, position = len(text), slot.end()
                text += decline(phrase, case) if case else phrase
                if name.isupper():
                    spans.append(Span(start, len(text), name))
            text += pattern[position:]
        yield Document(text, spans, id=f"{split}-{number}")


def _expand(name: str, fillers: Mapping[str, Sequence[str]], rng: random.Random) -> str:
    return _SLOT.sub(lambda slot: _expand(slot[1], fillers, rng), rng.choice(fillers[name]))
