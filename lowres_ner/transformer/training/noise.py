"""Showing the model its training words as it will meet unseen ones: in smaller pieces, or not at all."""

import random
from collections.abc import Sequence
from functools import cache

from lowres_ner.transformer.vocab.vocabulary import Vocabulary


class Noise:
    def __init__(self, vocabulary: Vocabulary, dropout: float, resplit: float) -> None:
        self._vocabulary, self._dropout, self._resplit = vocabulary, dropout, resplit
        expansion = None if vocabulary.word_list else vocabulary.expansion
        self._new = dict(enumerate(expansion.tokens, expansion.editor.first_new)) if expansion else {}
        self._ids = vocabulary.pieces.tokenizer.get_vocab() if expansion else {}
        self._splits = cache(self._ways_to_split)

    def __call__(self, forms: Sequence[str], rng: random.Random) -> list[Sequence[int]]:
        """The pieces of each word."""
        pieces, words = self._vocabulary.pieces, []
        for ids in map(pieces.word, forms):
            draw = rng.random()
            if draw < self._dropout:
                ids = [pieces.unknown]
            elif draw < self._dropout + self._resplit:
                ids = [part for id in ids for part in rng.choice(self._splits(id))]
            words.append(ids)
        return words

    def _ways_to_split(self, id: int) -> list[list[int]]:
        """A new piece cut at each of its letters. The encoder's own pieces stay whole."""
        if id not in self._new or not self._vocabulary.expansion:
            return [[id]]
        editor, token = self._vocabulary.expansion.editor, self._new[id]
        first = len(token) - len(token.removeprefix(editor.continuation).lstrip("▁Ġ")) + 1
        halves = ((token[:cut], editor.continuation + token[cut:]) for cut in range(first, len(token)))
        ways = [[self._ids[part] for half in pair for part in editor.spell(half, self._ids)] for pair in halves]
        return [way for way in ways if way] or [[id]]
