"""What each way of cutting Tibetan syllables allows, and the CRF's exact F1. Writes results/tibetan.json.

The four texts of the Classical Tibetan corpus under LOWRES_NER_DATA are joined and split 8:1:1. It takes two minutes.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

from corpora import tibetan
from recording import save

import lowres_ner
from lowres_ner.plugin import registry
from lowres_ner.scoring.scores import score
from lowres_ner.text import GAPS, WORD
from lowres_ner_bo import syllables

TIBETAN = registry.languages.find("bo")
SPLITTERS = {
    "every last sa and ra (version 1)": TIBETAN.at_version(1),
    "after listed syllables (version 2)": TIBETAN,
    "never": replace(TIBETAN, word=f"{syllables.word_pattern(syllables.A_CHUNG)}|{WORD}"),
}


def limits(language, documents):
    """The share of gold spans whose edges are those of words, and the cuts before ས or ར inside a gold token."""
    reachable, wrong = [], []
    for document in documents:
        words, token_starts = language.words(document.text), {start for start, _ in document.tokens}
        for span in document.entities:
            start, end = language.entity_edges(document, span)
            reachable.append(start in words.starts and end in words.ends)
        for form, start, before in zip(words.forms[1:], words.starts[1:], words.ends, strict=False):
            if start == before and form.rstrip(GAPS) in ("ས", "ར"):
                wrong.append(start not in token_starts)
    return {
        "names": len(reachable),
        "reachable": round(sum(reachable) / len(reachable), 3),
        "cuts": len(wrong),
        "cuts_inside_a_word": sum(wrong),
    }


def crf_f1(language, splits):
    with tempfile.TemporaryDirectory() as folder:
        tagger = lowres_ner.load(
            lowres_ner.run(lang=language, recipe="crf", data=splits, out=Path(folder, "run")).folder
        )
    return {
        name: round(100 * score(part, list(tagger.pipe(part, any_script=True)), language)["f1"], 1)
        for name, part in (("valid", splits.valid), ("test", splits.test))
    }


if __name__ == "__main__":
    splits = tibetan()
    validation = {name: limits(language, splits.valid) for name, language in SPLITTERS.items()}
    f1 = {f"version {version}": crf_f1(TIBETAN.at_version(version), splits) for version in (1, 2)}
    save("tibetan", {"validation": validation, "crf_f1": f1})
