"""The labelled texts on which redaction is measured. Each set has a part to tune on and a part to publish from."""

import csv
import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import lowres_ner
from lowres_ner.corpus.loading import load_splits
from lowres_ner.text import Document, Span

HERE = Path(__file__).parent
# A suffix written after the closing brace belongs to the mention.
MARKED = re.compile(r"\{(?P<person>[^}]+)\}(?P<suffix>\w*)|<(?P<private>[^>]+)>")
ISOLATED_FORMS = {
    unicodedata.normalize("NFKC", form): form
    for form in map(chr, (*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)))
    if unicodedata.decomposition(form).startswith("<isolated>")
} | {"ە": "\N{ARABIC LETTER HEH ISOLATED FORM}"}


def spellings(language):
    def transliterate(script):
        def spell(text, name):
            spelt = language.normalize(text, to=script, source="Arab").text
            spelt = spelt.translate(str.maketrans("،؛؟", ",;?"))
            first_letters = r"(?:^|(?<= ))\w" if name else r"(?:(?<=\n)|(?<=[.?] ))\w"
            return re.sub(first_letters, lambda match: match[0].upper(), spelt)

        return spell

    return {
        "arabic": lambda text, name: text,
        "presentation_forms": lambda text, name: "".join(ISOLATED_FORMS.get(c, c) for c in text),
        "latin": transliterate("Latn"),
        "cyrillic": transliterate("Cyrl"),
    }


def judgments(file, spell):
    for marked in (HERE / "judgments" / file).read_text(encoding="utf-8").split("----\n"):
        text, spans, position = "", [], 0
        for match in MARKED.finditer(marked):
            text += spell(marked[position : match.start()], False)
            start, position = len(text), match.end()
            person = match["person"]
            text += spell(person + match["suffix"] if person else match["private"], bool(person))
            spans.append(Span(start, len(text), "PERSON" if person else "PRIVATE"))
        yield Document(text + spell(marked[position:], False), spans)


def data_file(name):
    return Path(os.environ["LOWRES_NER_DATA"], name)


def corpus(name):
    def read(language, development):
        splits = load_splits(language, name)
        return splits.valid if development else splits.test

    return read


def tab_part(part):
    """Of every four judgments, two are for training, one for validation and one for the test."""
    documents = lowres_ner.read(data_file("tab/train.jsonl"))
    return [document for number, document in enumerate(documents) if TAB_PARTS[number % 4] == part]


def tab(language, development):
    """The mentions that TAB's annotators would mask are labelled as direct or as quasi-identifiers."""
    for document in tab_part("valid" if development else "test"):
        kinds = {
            (mention["start"], mention["end"]): mention["identifier_type"] for mention in document.meta["mentions"]
        }
        labels = {"DIRECT": "DIRECT_ID", "QUASI": "QUASI_ID"}
        yield document.with_entities(
            replace(span, label=labels.get(kinds[span.start, span.end], span.label)) for span in document.entities
        )


def uyghur_news(language, development):
    lines = data_file("ntrex/newstest2019-ref.uig.txt").read_text(encoding="utf-8").split("\n")
    with (HERE / "uyghur-news/labels.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for first in range(201 if development else 101, 1902, 200):
        text, spans = "", []
        for number in range(first, first + 12):
            for row in rows:
                if int(row["line"]) == number:
                    spans.append(Span(len(text) + int(row["start"]), len(text) + int(row["end"]), row["type"]))
            text += lines[number - 1] + "\n"
        yield Document(text, spans)


def spelt_judgments(spelling):
    def read(language, development):
        return judgments("development.txt" if development else "held-out.txt", spellings(language)[spelling])

    return read


TAB_PARTS = ("train", "train", "valid", "test")
# Each set's reader, and the labels that must be hidden.
TEXTS = {
    "kaznerd": (corpus("kaznerd"), {"PERSON"}),
    "mongolian-ner": (corpus("mongolian-ner"), {"PER"}),
    "bilegalnerd": (corpus("bilegalnerd"), {"NHCS", "NHVI"}),
    "tab": (tab, {"DIRECT_ID"}),
    "uyghur-news": (uyghur_news, {"PER"}),
    **{
        f"judgments-{spelling}": (spelt_judgments(spelling), {"PERSON", "PRIVATE"})
        for spelling in ("arabic", "presentation_forms", "latin", "cyrillic")
    },
}
