"""Write the 500-record Uyghur and 300-record Amharic corpora: python benchmarks/small_corpora.py FOLDER"""

import random
import sys
from dataclasses import replace
from pathlib import Path

from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.writing import write
from lowres_ner.plugin import registry
from lowres_ner.text import Document

FIVE_TYPES = {"NHCS": "PER", "NHVI": "PER", "NS": "LOC", "NO": "ORG", "NT": "TIME"}


def merged(documents: list[Document]) -> list[Document]:
    return [
        document.with_entities(replace(span, label=FIVE_TYPES.get(span.label, "MISC")) for span in document.entities)
        for document in documents
    ]


def save(folder: Path, **parts: list[Document]) -> None:
    for name, part in parts.items():
        write(part, folder / f"{name}.jsonl", force=True)


def main(out: Path) -> None:
    legal = load_splits(registry.languages.find("ug"), "bilegalnerd", None, None, None, seed=0)
    known = {document.text for document in legal.train}
    test = merged([document for document in legal.test if document.text not in known])
    for draw in range(3):
        train = merged(random.Random(draw).sample(list(legal.train), 500))
        save(out / f"uyghur-500-{draw}", train=train, valid=merged(list(legal.valid)), test=test)
    amharic = load_splits(registry.languages.find("und"), "masakhaner-amh", None, None, None, seed=0)
    train = random.Random(0).sample(list(amharic.train), 300)
    save(out / "amharic-300", train=train, valid=list(amharic.valid), test=list(amharic.test))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
