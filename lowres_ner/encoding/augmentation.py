"""Augmentation: swapping mentions and names, so that a model learns where they stand and not only which it has seen."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence

from lowres_ner.encoding.examples import Example, word_forms
from lowres_ner.plugin import Corpus, EntityType, morphology_of
from lowres_ner.text import GAPS

FULL_NAME_SHARE = 0.7
# Some names are spliced from two, so that the model learns where names stand and not only the list.
SPLICED_SHARE = 0.3
# The share of examples that are shown as they come out when typed carelessly, where the language says how.
VARIANT_SHARE = 0.3


class Augmenter:
    """Makes a varied copy of examples each time that it is called with them and a `random.Random`.

    Args:
        corpus: Gives the language, the types and the user's name lists.
        examples: The examples whose mentions are swapped in.
        mention_swap: The share of mentions to replace with others of their type.
        name_swap: The share of mentions to replace with listed or invented names, so that a corpus of masked names
            still teaches real ones.
    """

    def __init__(self, corpus: Corpus, examples: Sequence[Example], mention_swap: float, name_swap: float) -> None:
        self._language, self._mention_swap, self._name_swap = corpus.language, mention_swap, name_swap
        self._morphology = morphology_of(corpus.language)
        self._people = {kind.name for kind in corpus.schema.types if kind.person}
        self._mentions: defaultdict[str, list[list[str]]] = defaultdict(list)
        for example in examples:
            for label, words in _runs(example):
                self._mentions[label].append(words)
        self._listed = {kind.name: names for kind in corpus.schema.types if (names := _listed_names(corpus, kind))}
        listed = (word for names in self._listed.values() for name in names for word in name)
        self._letters = set("".join([*corpus.language.given_names, *listed]))

    def __call__(self, examples: Sequence[Example], rng: random.Random) -> list[Example]:
        swapped = [self.swap_mentions(example, rng, self._mention_swap) for example in examples]
        return [self.vary(self.swap_names(example, rng), rng, VARIANT_SHARE) for example in swapped]

    def swap_mentions(self, example: Example, rng: random.Random, rate: float) -> Example:
        if rate <= 0:
            return example
        return _replaced(example, lambda label, own: rng.choice(self._mentions[label]) if rng.random() < rate else own)

    def swap_names(self, example: Example, rng: random.Random) -> Example:
        """A new name keeps the case of the mention that it replaces."""

        def replacement(label: str, words: list[str]) -> list[str]:
            invents = label in self._people and bool(self._language.given_names)
            if not (invents or label in self._listed) or rng.random() >= self._name_swap:
                return words
            if label in self._listed:
                name = rng.choice(self._listed[label])
                if label in self._people and len(name) == 1 < len(words):
                    name = [*rng.choice(self._listed[label]), *name]
            else:
                name = [_invented(self._language.given_names, rng) for _ in range(1 + (rng.random() < FULL_NAME_SHARE))]
            if words[-1].rstrip(GAPS) in self._language.suffixes:
                return [*name, words[-1]]
            return [*name[:-1], self._morphology.inflect_like(name[-1], words[-1])]

        # Names in one script would be noise in a passage of another.
        if self._name_swap <= 0 or self._letters.isdisjoint("".join(example.forms)):
            return example
        return _replaced(example, replacement)

    def vary(self, example: Example, rng: random.Random, rate: float) -> Example:
        forms = self._language.variant(example.forms)
        return (
            Example(forms, example.tags, example.types) if forms != example.forms and rng.random() < rate else example
        )


def _listed_names(corpus: Corpus, kind: EntityType) -> list[list[str]]:
    """The user's names that can stand for a mention of this type, as words."""
    named = map(EntityType.named, corpus.names.types)
    fitting = [
        own.name
        for own in named
        if own.name == kind.name.upper() or (own.person and kind.person) or (own.place and kind.place)
    ]
    return list(word_forms(corpus.names.only(fitting).phrases(), corpus.language, corpus.script))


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


def _invented(names: Sequence[str], rng: random.Random) -> str:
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
