"""Applying a recipe's vocabulary settings to an encoder."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.corpus.inputs import read_inputs
from lowres_ner.encoding.examples import examples, word_forms
from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.plugin import Corpus, morphology_of, registry
from lowres_ner.recipe import Recipe
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.vocab.expansion import Expansion, add_pieces, add_words, domain_words
from lowres_ner.transformer.vocab.rows import grow_embeddings
from lowres_ner.transformer.vocab.words import WordCounts, count_words

log = logging.getLogger("lowres_ner")
# An encoder that knows the language loses some accuracy to new pieces (0.6 F1 for XLM-R on Kazakh, where they saved
# a fifth of the pieces), so they must buy a good deal of speed.
LEAST_SAVING = 0.25
# The shares of unknown words up to which an encoder knows the language, and from which it lacks the script.
KNOWN_LANGUAGE, UNKNOWN_SCRIPT = 0.1, 0.7
_NOT_WORTH_IT = "Merging saves only %.0f%% of the pieces, so `run` adds just letters unless you set vocab.min_count=%d."


@dataclass(frozen=True)
class Vocabulary:
    """The vocabulary that a run trains with. `expansion` is None if it is the encoder's own."""

    pieces: PieceEncoder
    expansion: Expansion | None = None
    word_list: Sequence[str] = ()

    def grow(self, model: Any, recipe: Recipe) -> None:
        if self.expansion:
            initialiser = registry.initialisers.find(recipe.vocab.init)
            grow_embeddings(model, self.expansion, initialiser, recipe.vocab.deviation, recipe.seed)

    def save_word_list(self, folder: Path) -> None:
        if self.word_list:
            (folder / "words.txt").write_text("".join(f"{word}\n" for word in self.word_list), encoding="utf-8")


def corpus_words(corpus: Corpus, recipe: Recipe) -> WordCounts:
    """The words of the language's own text. Corpora in other languages add no pieces."""
    language, script = corpus.language, corpus.script
    labelled, unlabelled = examples(corpus.train, language, script), word_forms(corpus.text, language, script)
    listed = [form for forms in word_forms(corpus.names.phrases(), language, script) for form in forms]
    strict = recipe.vocab.private == "all"
    words = count_words(labelled, unlabelled, corpus.schema, [*language.given_names, *listed], strict)
    # Some corpora label a title, such as "surnamed", as a part of the name. It is common, and tells of no one.
    titles, stems = set(language.lexicon.phrases("TITLE") if strict else ()), morphology_of(language).stems
    return WordCounts(words.counts, frozenset(word for word in words.private if titles.isdisjoint(stems(word))))


def resolve_vocabulary(encoder: Pretrained, words: WordCounts, recipe: Recipe) -> Recipe:
    """Resolve the initialiser and the least count of a new piece, by the share of words unknown to the encoder."""
    unknown = _unknown_share(words, encoder.pieces)
    if unknown > UNKNOWN_SCRIPT:  # Only the sound of a word links to what it knows.
        init, min_count = "romanised", 5
    elif unknown > KNOWN_LANGUAGE:  # Its pieces are little more than letters, and carry nothing worth keeping.
        init, min_count = "random", 2
    else:  # Only words common enough to learn anew are merged.
        init, min_count = "mean", 8
    automatic = {"init": init, "min_count": min_count}
    return recipe.updated({f"vocab.{key}": automatic[key] for key, value in recipe.vocab if value == "auto"})


def settle_vocabulary(
    encoder: Pretrained, words: WordCounts, corpus: Corpus, asked: Recipe
) -> tuple[Recipe, Vocabulary]:
    """Like `resolve_vocabulary`, and merge no pieces where that does not pay."""
    recipe = resolve_vocabulary(encoder, words, asked)
    vocabulary = expand(encoder, words, corpus, recipe)
    if asked.vocab.mode == "pieces" and asked.vocab.min_count == "auto" and knows_language(words, encoder.pieces):
        labelled = examples(corpus.train, corpus.language, corpus.script)
        before, after = (
            sum(len(pieces.word(form)) for example in labelled for form in example.forms)
            for pieces in (encoder.pieces, vocabulary.pieces)
        )
        if (saving := 1 - after / max(before, 1)) < LEAST_SAVING:
            log.info(_NOT_WORTH_IT, 100 * saving, recipe.vocab.min_count)
            recipe = recipe.updated({"vocab.size": 0})
            vocabulary = expand(encoder, words, corpus, recipe)
    return recipe, vocabulary


def expand(encoder: Pretrained, words: WordCounts, corpus: Corpus, recipe: Recipe) -> Vocabulary:
    """The encoder's vocabulary with the new pieces. The recipe's vocabulary settings must be resolved."""
    settings, language, script = recipe.vocab, corpus.language, corpus.script
    word_list: list[str] = []
    if settings.mode == "none":
        return Vocabulary(encoder.pieces)
    if settings.mode == "pieces":
        expansion = add_pieces(encoder.tokenizer, words, language, script, int(settings.min_count), settings.size)
    else:
        if settings.word_list:
            lines = (document.text for document in read_inputs([Path(settings.word_list)], language))
            listed = count_words([], word_forms(lines, language, script), corpus.schema)
            words = WordCounts(listed.counts, words.private)
        word_list = domain_words(words, language)
        expansion = add_words(encoder.tokenizer, word_list, settings.fraction, recipe.seed)
    return Vocabulary(PieceEncoder(expansion.tokenizer, encoder.unknown), expansion, word_list)


def knows_language(words: WordCounts, pieces: PieceEncoder) -> bool:
    return _unknown_share(words, pieces) <= KNOWN_LANGUAGE


def _unknown_share(words: WordCounts, pieces: PieceEncoder) -> float:
    common = [(word, count) for word, count in words.counts.most_common(20_000) if any(map(str.isalpha, word))]
    unknown = sum(count for word, count in common if pieces.unknown in pieces.word(word))
    return unknown / max(sum(count for _, count in common), 1)
