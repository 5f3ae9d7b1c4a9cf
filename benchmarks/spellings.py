"""The CRF's exact F1 on clean text and on variant spellings, in languages without a plugin.

Each variant is applied to every word, so the figures are worst cases. It writes results/spellings.json, takes a few
minutes, and needs the public corpora under LOWRES_NER_DATA.
"""

import os
import sys
import tempfile
import unicodedata
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import regex
from recording import save

import lowres_ner
from lowres_ner.plugin import Splits, registry
from lowres_ner.scoring.scores import score
from lowres_ner.text import Span

TRAINING_SENTENCES = 1500


# A variant gives the text that is typed for each character. None uses the product's own tables.
def swapped(table):
    return lambda text: [table.get(letter, letter) for letter in text]


def without_diacritics(text):
    plain = str.maketrans("ıđĐɓɗƙƴƁƊƘƳ", "idDbdkyBDKY")
    return [regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", letter)).translate(plain) for letter in text]


ARABIC_KEYBOARD = {"\u06a9": "\u0643", "\u06cc": "\u064a"}
CORPORA = {
    ("ckb", "agackner-ckb"): {
        "Arabic kaf and yeh": swapped(ARABIC_KEYBOARD),
        "and the vowel e as heh with a non-joiner": swapped(ARABIC_KEYBOARD | {"\u06d5": "\u0647\u200c"}),
        "and the vowel e as a bare heh": swapped(ARABIC_KEYBOARD | {"\u06d5": "\u0647"}),
    },
    ("tr", "turkish-wikiner"): {"no diacritics": without_diacritics},
    ("sr", "uner-sr-set"): {"no diacritics": without_diacritics},
    ("ha", "masakhaner-hau"): {"no hooked letters": without_diacritics},
    ("my", "myner-my"): {},
}


def respelt(document, variant):
    parts = variant(document.text)
    at = list(accumulate(map(len, parts), initial=0))
    return replace(
        document,
        text="".join(parts),
        entities=[Span(at[span.start], at[span.end], span.label) for span in document.entities],
        tokens=[(at[start], at[end]) for start, end in document.tokens],
    )


def read(name, language):
    folder = Path(os.environ["LOWRES_NER_DATA"], name)
    train, valid, test = (
        list(lowres_ner.read(folder / f"{part}.txt", language=language)) for part in ("train", "dev", "test")
    )
    return train[:TRAINING_SENTENCES], valid, test


def measure(language, name, variants):
    train, valid, test = read(name, language)
    with tempfile.TemporaryDirectory() as folder:
        run = lowres_ner.run(lang=language, recipe="crf", data=Splits(train, valid, ()), out=Path(folder, "run"))
        tagger = lowres_ner.load(run.folder)
    texts = {"clean": test} | {case: [respelt(record, vary) for record in test] for case, vary in variants.items()}
    return {
        case: round(100 * score(gold, list(tagger.pipe(gold, any_script=True)), language)["f1"], 1)
        for case, gold in texts.items()
    }


if __name__ == "__main__":
    rows = []
    for (code, name), variants in CORPORA.items():
        rows.append({"lang": code, "data": name, "test_f1": measure(registry.languages.find(code), name, variants)})
        print(rows[-1], file=sys.stderr)
    save("spellings", {"training_sentences": TRAINING_SENTENCES, "rows": rows})
