"""Choosing the new pieces: every missing letter, then pieces learned from the text."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from lowres_ner.plugin import Language, Piece, registry
from lowres_ner.transformer.vocab.editors import Editor, editor_for
from lowres_ner.transformer.vocab.merges import learn_merges
from lowres_ner.transformer.vocab.words import WordCounts

# Nothing longer is a word, and merging it would take quadratic time.
LONGEST_WORD = 100


@dataclass(frozen=True)
class Expansion:
    """The expanded tokenizer. `tokens` are the new ones, in the order of their ids from `editor.first_new`."""

    tokenizer: Tokenizer
    editor: Editor
    tokens: Sequence[str]


def add_pieces(
    tokenizer: Tokenizer, words: WordCounts, language: Language, script: str, min_count: int, size: int
) -> Expansion:
    """Add the missing letters and at most `size` longer pieces, none of which spells a private word."""
    editor = editor_for(tokenizer)
    alphabet = "".join(known.letters for known in (language.script(script), *language.scripts))
    editor.add_letters(sorted({*alphabet, *"".join(words.counts)}))
    letters = set(editor.new)
    public = {word: count for word, count in words.public.items() if len(word) <= LONGEST_WORD}
    private = {
        editor.token(Piece(word, initial)) for word in words.private if len(word) > 1 for initial in (True, False)
    }
    chunks: Counter[str] = Counter()
    for word, count in public.items():
        for chunk in editor.chunks(word):
            chunks[chunk] += count

    def offer(candidates: Iterable[Sequence[str]]) -> None:
        for parts in candidates:
            if len(editor.new) - len(letters) >= size:
                return
            # Where steps are kept, each must stand on known tokens and keep clear of names.
            steps = {"".join(parts[: end + 1]) for end in range(1, len(parts))}
            if editor.prunable or (private.isdisjoint(steps) and all(part in editor for part in parts)):
                editor.add(parts)

    model = editor.build().model
    spellings = {tuple(part.value for part in model.tokenize(chunk)): count for chunk, count in chunks.items()}
    offer(learn_merges(spellings, editor.join, min_count))
    if language.extractor:
        pieces = registry.extractors.find(language.extractor).extract(public, min_count)
        model = editor.build().model
        tokens = (token for token in map(editor.token, pieces) if token and token not in editor)
        offer([token] if editor.continuation else [part.value for part in model.tokenize(token)] for token in tokens)
    if editor.prunable:
        editor.new = {token: value for token, value in editor.new.items() if token not in private}
        # A piece that the text never uses would never be trained, and yet unseen words could reach it.
        model = editor.build().model
        used = letters.union(part.value for chunk in chunks for part in model.tokenize(chunk))
        editor.new = {token: value for token, value in editor.new.items() if token in used}
    return Expansion(editor.build(), editor, list(editor.new))


def domain_words(words: WordCounts, language: Language) -> list[str]:
    """The text's words without punctuation or repeats, as the language's extractor cleans them."""
    if not language.extractor:
        return [word for word, _ in Counter(words.public).most_common() if any(map(str.isalpha, word))]
    pieces = registry.extractors.find(language.extractor).extract(words.public, 1)
    return [piece.text for piece in pieces if piece.initial and piece.text not in words.private]


def add_words(tokenizer: Tokenizer, word_list: Sequence[str], fraction: float, seed: int) -> Expansion:
    """The paper's way: whole words as added tokens. For one seed, a larger fraction holds a smaller one."""
    editor = editor_for(tokenizer)
    shuffled = list(dict.fromkeys(word_list))
    random.Random(seed).shuffle(shuffled)
    chosen = [word for word in shuffled[: round(fraction * len(shuffled))] if word not in editor]
    expanded = editor.build()
    expanded.add_tokens(chosen)
    return Expansion(expanded, editor, chosen)
