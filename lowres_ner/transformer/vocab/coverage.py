"""How well a tokenizer covers a text."""

from collections.abc import Iterable, Sequence
from typing import Any

from lowres_ner.encoding.passages import passages
from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.plugin import Language
from lowres_ner.text import GAPS, Document


def compare_coverage(
    documents: Sequence[Document], before: PieceEncoder, after: PieceEncoder, language: Language, script: str
) -> dict[str, Any]:
    texts = [document.text for document in documents]
    return {
        "before": coverage(texts, before, language, script),
        "after": coverage(texts, after, language, script),
        "new_pieces": after.tokenizer.get_vocab_size() - before.tokenizer.get_vocab_size(),
    }


def coverage(texts: Iterable[str], pieces: PieceEncoder, language: Language, script: str) -> dict[str, float]:
    """Pieces a word, and the share of words that hold an unknown piece.

    A word here is what whitespace separates, so glued punctuation counts against it. In an unspaced script
    it is a unit of the splitter that has a letter or a digit, with any suffix fused to it: a Tibetan syllable.
    """
    spaced = language.script(script).spaced
    words = total = 0
    unknown: set[int] = set()
    for text in texts:
        for passage in passages(text, language, script, language.readable_source(text, script)):
            previous = None
            for form, start, end in zip(passage.forms, passage.starts, passage.ends, strict=True):
                if spaced:
                    words += previous is None or any(map(str.isspace, text[previous:start]))
                else:
                    fused = start == previous and form.rstrip(GAPS) in language.suffixes
                    words += any(map(str.isalnum, form)) and not fused
                ids = pieces.word(form)
                total += len(ids)
                if pieces.unknown in ids:
                    unknown.add(words)
                previous = end
    words = max(words, 1)
    return {"pieces_per_word": total / words, "unknown_word_rate": min(len(unknown) / words, 1.0)}
