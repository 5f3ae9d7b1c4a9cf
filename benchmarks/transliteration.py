"""A Uyghur model's F1 on BiLegalNERD in three scripts: python benchmarks/transliteration.py --model DIR

An independent converter, umsc, rewrites each token into Latin and Cyrillic. It also lower-cases and converts
the Latin brand names and codes in the text, so those cannot all come back. Without --model this only counts
the word forms that come back unchanged. It writes results/transliteration.json.
"""

import argparse
import os
from pathlib import Path

from recording import save
from umsc import UgMultiScriptConverter

import lowres_ner
from lowres_ner.plugin import registry
from lowres_ner.scoring.scores import score
from lowres_ner.text import Document, Span

DATA = Path(os.environ["LOWRES_NER_DATA"]) / "bilegalnerd"
UYGHUR = registry.languages["ug"]
CONVERTERS = {"Latn": UgMultiScriptConverter("UAS", "ULS"), "Cyrl": UgMultiScriptConverter("UAS", "UCS")}


def rewritten(document, convert):
    """The document in another script, with the same tokens labelled."""
    tokens, offsets, position = [], [], 0
    for start, end in document.tokens:
        tokens.append(convert(document.text[start:end]) or document.text[start:end])
        offsets.append((position, position + len(tokens[-1])))
        position += len(tokens[-1]) + 1
    starts = {old[0]: new[0] for old, new in zip(document.tokens, offsets, strict=True)}
    ends = {old[1]: new[1] for old, new in zip(document.tokens, offsets, strict=True)}
    spans = [Span(starts[span.start], ends[span.end], span.label) for span in document.entities]
    return Document(" ".join(tokens), spans, tokens=offsets)


def same_forms(originals, documents, script):
    """The share of tokens that give the original's word forms: of all, and of those without Latin."""
    same, uyghur = [], []
    for original, document in zip(originals, documents, strict=True):
        for old, new in zip(original.tokens, document.tokens, strict=True):
            token, typed = original.text[slice(*old)], document.text[slice(*new)]
            same.append(UYGHUR.words(token, "Arab", "Arab").forms == UYGHUR.words(typed, "Arab", script).forms)
            if not any(letter.isascii() and letter.isalpha() for letter in token):
                uyghur.append(same[-1])
    return {"same_forms": sum(same) / len(same), "same_forms_without_latin": sum(uyghur) / len(uyghur)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, help="a run or model folder trained on Arabic-script Uyghur")
    parser.add_argument("--split", choices=("test", "valid"), default="test")
    arguments = parser.parse_args()
    originals = list(lowres_ner.read(DATA / f"{arguments.split}-ug.txt", language=UYGHUR))
    tagger = arguments.model and lowres_ner.load(arguments.model)
    scripts = {}
    for script, convert in {"Arab": str, **CONVERTERS}.items():
        documents = [rewritten(document, convert) for document in originals]
        scripts[script] = same_forms(originals, documents, script)
        if tagger:
            predicted = list(tagger.pipe(document.with_entities(()) for document in documents))
            scripts[script]["f1"] = score(documents, predicted, UYGHUR)["f1"]
    results = {"split": arguments.split, "model": tagger and tagger.version, "scripts": scripts}
    save("transliteration", results)


if __name__ == "__main__":
    main()
