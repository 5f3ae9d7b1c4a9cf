"""Write the corpora that the accuracy figures are measured on: python benchmarks/corpora.py FOLDER

LOWRES_NER_DATA must hold bilegalnerd, kaznerd, mongolian-ner and tibetan-classical-propn.
"""

import os
import random
import sys
import tempfile
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.writing import write
from lowres_ner.plugin import Language, Splits, registry
from lowres_ner.text import Document

FIVE_TYPES = {"NHCS": "PER", "NHVI": "PER", "NS": "LOC", "NO": "ORG", "NT": "TIME"}
GRID_WORDS = {"train": 15_000, "valid": 2_500, "test": 12_000}


def merged(documents: list[Document]) -> list[Document]:
    return [
        document.with_entities(replace(span, label=FIVE_TYPES.get(span.label, "MISC")) for span in document.entities)
        for document in documents
    ]


def save(folder: Path, **parts: list[Document]) -> None:
    for name, part in parts.items():
        write(part, folder / f"{name}.jsonl", force=True)


def tibetan() -> Splits:
    """The four texts, joined and split 8:1:1."""
    texts = sorted(Path(os.environ["LOWRES_NER_DATA"], "tibetan-classical-propn").glob("*.txt"))
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.conll")
        corpus.write_text("\n".join(path.read_text(encoding="utf-8") for path in texts), encoding="utf-8")
        return load_splits(registry.languages.find("bo"), corpus)


def drawn(documents: list[Document], language: Language, words: int) -> list[Document]:
    """Random records with at most this many words in all."""
    shuffled = random.Random(0).sample(list(documents), len(documents))
    totals = accumulate(len(language.words(document.text)) for document in shuffled)
    return [document for document, total in zip(shuffled, totals, strict=True) if total <= words]


def main(out: Path) -> None:
    named = {"ug": "bilegalnerd", "mn": "mongolian-ner", "kk": "kaznerd"}
    corpora = {code: load_splits(registry.languages.find(code), name) for code, name in named.items()}
    legal, classical = corpora["ug"], tibetan()
    known = {document.text for document in legal.train}
    test = merged([document for document in legal.test if document.text not in known])
    for draw in range(3):
        train = merged(random.Random(draw).sample(list(legal.train), 500))
        save(out / f"uyghur-500-{draw}", train=train, valid=merged(list(legal.valid)), test=test)
        fifty = random.Random(draw).sample(list(legal.train), 50)
        save(out / f"uyghur-50-{draw}", train=fifty[:45], valid=fifty[45:], test=list(legal.test))
    save(out / "tibetan", train=list(classical.train), valid=list(classical.valid), test=list(classical.test))
    for code, splits in (corpora | {"bo": classical}).items():
        language = registry.languages.find(code)
        save(
            out / f"grid-{code}", **{part: drawn(getattr(splits, part), language, n) for part, n in GRID_WORDS.items()}
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
