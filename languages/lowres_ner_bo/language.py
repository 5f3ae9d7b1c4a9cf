"""Tibetan. Nothing marks its words, so the model tags syllables, each with its tsheg."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

from lowres_ner.plugin import Language, Piece, Script, whole_words
from lowres_ner.text import SENTENCE_END, WORD
from lowres_ner_bo import stacks, syllables
from lowres_ner_bo.people import LEXICON

# The block without its digits, astrological signs and the composed letters that normalisation takes apart.
_LETTERS = "".join(
    character
    for character in map(chr, range(0x0F01, 0x0FBD))
    if unicodedata.category(character)[0] in "LMP" and not unicodedata.decomposition(character)
)
_PARTICLES = ("འི", "འིས", "འོ", "འང", "འམ", "ས", "ར")
# After a final ཀ or ག the shad is left out, and the space alone ends the clause.
_SILENT_SHAD = r"(?<=[ཀག][\u0F72\u0F74\u0F7A\u0F7C]?)(?= ++[\u0F40-\u0F6C])"
_STACK = re.compile(stacks.STACK)


def extract(counts: Mapping[str, int], min_count: int) -> list[Piece]:
    """The text's syllables, commonest first, then the stacks of letters that spell rarer ones.

    Each syllable comes with its tsheg and without, since WordPiece cuts every tsheg loose.
    """
    found: Counter[Piece] = Counter()
    bare: Counter[str] = Counter()
    for form, count in counts.items():
        bare[form.removesuffix(stacks.TSHEG)] += count
        for stack in _STACK.finditer(form):
            found[Piece(stack[0], initial=stack.start() == 0)] += count
    common = sorted((piece for piece in found if found[piece] >= min_count), key=lambda p: (-found[p], p))
    return list(dict.fromkeys(whole_words({**counts, **bare}, min_count) + common))


TIBETAN = Language(
    code="bo",
    name="Tibetan",
    scripts=(Script("Tibt", _LETTERS, spaced=False, encoder="cino"),),
    rules=stacks.RULES,
    word=f"{syllables.WORD}|{WORD}",
    separator=stacks.TSHEG,
    keep_separator=True,
    normalization_version=2,
    earlier_versions={1: {"word": f"{syllables.WORD_VERSION_1}|{WORD}", "keep_separator": False}},
    sentence_end=f"{SENTENCE_END}|{_SILENT_SHAD}",
    cautions={
        "[\ue000-\uf8ff]": "the text has private-use characters, as some PDFs give for stacks of letters. "
        "They are kept, but a model cannot read them. OCR of the pages may give better text."
    },
    extractor="tibetan",
    schemas=("bo-general",),
    samples=("བཀྲ་ཤིས་ལྷ་སར་ཕྱིན།", "སྒྲོལ་མས་༢༠༢༠་ལོར་གཞིས་ཀ་རྩེའི་སློབ་གྲྭར་དཔེ་ཆ་བསླབས།"),
    ocr={"Tibt": "bod"},
    suffixes=_PARTICLES,
    lexicon=LEXICON,
)
