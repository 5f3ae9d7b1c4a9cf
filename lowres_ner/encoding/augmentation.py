"""Swapping mentions, so that a model learns where they stand and not only which ones it has seen."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence

from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import Language, Morphology, Schema, morphology_of

FULL_NAME_SHARE = 0.7
# Some names are spliced from two, so that the model learns where names stand and not only the list.
SPLICED_SHARE = 0.3


class MentionSwapper:
    """Replaces mentions with others of their type from the same examples."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._mentions: defaultdict[str, list[list[str]]] = defaultdict(list)
        for example in examples:
            for label, words in _runs(example):
                self._mentions[label].append(words)

    def __call__(self, example: Example, rng: random.Random, rate: float) -> Example:
        if rate <= 0:
            return example
        return _replaced(example, lambda label, own: rng.choice(self._mentions[label]) if rng.random() < rate else own)


def swap_names(
    examples: Sequence[Example], language: Language, schema: Schema, rng: random.Random, rate: float
) -> list[Example]:
    """Replace the share `rate` of person mentions, so that a corpus of masked names still teaches real ones.

    A new name keeps the case of the mention it replaces.
    """
    people = {entity_type.name for entity_type in schema.types if entity_type.person}
    if not language.given_names or not people or rate <= 0:
        return list(examples)
    morphology = morphology_of(language)
    letters = set("".join(language.given_names))

    def invented(label: str, words: list[str]) -> list[str]:
        return _invent(words[-1], language, morphology, rng) if label in people and rng.random() < rate else words

    # Names in one script would be noise in a corpus of another.
    return [own if letters.isdisjoint("".join(own.forms)) else _replaced(own, invented) for own in examples]


def _replaced(example: Example, replacement: Callable[[str, list[str]], list[str]]) -> Example:
    forms: list[str] = []
    tags: list[str] = []
    for label, own in _runs(example):
        words = replacement(label, own) if label else own
        forms += words
        tags += [f"B-{label}"] + [f"I-{label}"] * (len(words) - 1) if label else ["O"] * len(words)
    return Example(forms, tags, example.types)


def _runs(example: Example) -> list[tuple[str, list[str]]]:
    """The words in runs, each with its label: one run a mention, and "" for the words between."""
    runs: list[tuple[str, list[str]]] = []
    for form, tag in zip(example.forms, example.tags, strict=True):
        if not runs or tag.startswith("B-") or tag[2:] != runs[-1][0]:
            runs.append((tag[2:], []))
        runs[-1][1].append(form)
    return runs


def _invent(last_word: str, language: Language, morphology: Morphology, rng: random.Random) -> list[str]:
    names = [_name(language.given_names, rng) for _ in range(1 + (rng.random() < FULL_NAME_SHARE))]
    if last_word in language.suffixes:
        return [*names, last_word]
    return [*names[:-1], morphology.inflect_like(names[-1], last_word)]


def _name(names: Sequence[str], rng: random.Random) -> str:
    first = rng.choice(names)
    if rng.random() >= SPLICED_SHARE:
        return first
    # Joined at a letter that both have, the result still sounds like the language.
    second = rng.choice(names)
    joints = [(i, j) for i in range(2, len(first) - 1) for j in range(1, len(second) - 2) if first[i] == second[j]]
    if not joints:
        return first
    i, j = rng.choice(joints)
    return first[:i] + second[j:]
