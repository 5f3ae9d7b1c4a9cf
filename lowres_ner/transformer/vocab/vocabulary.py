"""Applying a recipe's vocabulary settings to an encoder."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.corpus.inputs import read_inputs
from lowres_ner.encoding.examples import Example, word_forms
from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.plugin import Language, Schema, registry
from lowres_ner.recipe import Recipe
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.vocab.expansion import Expansion, add_pieces, add_words, domain_words
from lowres_ner.transformer.vocab.rows import grow_embeddings
from lowres_ner.transformer.vocab.words import WordCounts, count_words

log = logging.getLogger("lowres_ner")
# An encoder that knows the language loses some accuracy to new pieces, so they must buy a good deal of speed.
LEAST_SAVING = 0.25
_NOT_WORTH_IT = "Merging saves only %.0f%% of the pieces, so `run` adds just letters unless you set vocab.min_count=%d."


@dataclass(frozen=True)
class Widened:
    """The vocabulary that a run trains with. `expansion` is None if it is the encoder's own."""

    pieces: PieceEncoder
    expansion: Expansion | None = None
    init: str = ""
    word_list: Sequence[str] = ()

    def grow(self, model: Any, recipe: Recipe) -> None:
        if self.expansion:
            initialiser = registry.initialisers.find(self.init)
            grow_embeddings(model, self.expansion, initialiser, recipe.vocab.deviation, recipe.seed)

    def save_word_list(self, folder: Path) -> None:
        if self.word_list:
            (folder / "words.txt").write_text("".join(f"{word}\n" for word in self.word_list), encoding="utf-8")


def widen(
    encoder: Pretrained,
    labelled: Sequence[Example],
    text: Iterable[str],
    language: Language,
    script: str,
    schema: Schema,
    recipe: Recipe,
    merge_anyway: bool = False,
) -> Widened:
    settings = recipe.vocab
    if settings.mode == "none":
        return Widened(encoder.pieces)
    words = count_words(labelled, word_forms(text, language, script), schema, language.given_names)
    init, min_count = _defaults(_unknown_share(words, encoder.pieces))
    known = init == "mean"
    word_list: list[str] = []
    if settings.mode == "pieces":
        min_count = min_count if settings.min_count == "auto" else settings.min_count
        expansion = add_pieces(encoder.tokenizer, words, language, script, min_count, settings.size)
        if known and settings.min_count == "auto" and (saving := _saving(labelled, encoder, expansion)) < LEAST_SAVING:
            log.info(_NOT_WORTH_IT, 100 * saving, min_count)
            if not merge_anyway:
                expansion = add_pieces(encoder.tokenizer, words, language, script, min_count, size=0)
    else:
        if settings.word_list:
            lines = (document.text for document in read_inputs([Path(settings.word_list)], language))
            listed = count_words([], word_forms(lines, language, script), schema)
            words = WordCounts(listed.counts, words.private)
        word_list = domain_words(words, language)
        expansion = add_words(encoder.tokenizer, word_list, settings.fraction, recipe.seed)
    init = init if settings.init == "auto" else settings.init
    return Widened(PieceEncoder(expansion.tokenizer, encoder.unknown), expansion, init, word_list)


def _defaults(unknown: float) -> tuple[str, int]:
    """The initialiser and the least count of a new piece, from the share of words unknown to the encoder."""
    if unknown > 0.7:  # It lacks the script, and only the sound of a word links to what it knows.
        return "romanised", 5
    if unknown > 0.1:  # Its pieces are little more than letters, and carry nothing worth keeping.
        return "random", 2
    return "mean", 8  # It knows the language, so only words common enough to learn anew are merged.


def _saving(labelled: Sequence[Example], encoder: Pretrained, expansion: Expansion) -> float:
    """The share of the training text's pieces that an expansion saves."""
    before, after = (
        sum(len(pieces.word(form)) for example in labelled for form in example.forms)
        for pieces in (encoder.pieces, PieceEncoder(expansion.tokenizer, encoder.unknown))
    )
    return 1 - after / max(before, 1)


def _unknown_share(words: WordCounts, pieces: PieceEncoder) -> float:
    common = [(word, count) for word, count in words.counts.most_common(20_000) if any(map(str.isalpha, word))]
    unknown = sum(count for word, count in common if pieces.unknown in pieces.word(word))
    return unknown / max(sum(count for _, count in common), 1)
