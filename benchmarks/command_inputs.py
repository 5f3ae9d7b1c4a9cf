"""The files that commands.py gives each command: a folder for each size, with the same names in each."""

import gzip
import json
import os
from collections.abc import Iterable
from itertools import accumulate, chain, takewhile
from pathlib import Path

from pdf_producers import Sample, produce

import lowres_ner
from lowres_ner.plugin import registry
from lowres_ner.testing.encoders import tiny_encoder
from lowres_ner.workflows.project import texts_to_translate

DATA = Path(os.environ["LOWRES_NER_DATA"])
FILE_LINES = 10


def _count(texts: Iterable[str], words: int) -> int:
    """How many of the first texts fit in this many words."""
    return sum(1 for _ in takewhile(words.__ge__, accumulate(len(text.split()) for text in texts)))


def write_labelled(folder: Path, words: int) -> None:
    """KazNERD's sentences, a second annotation without every fifth entity, and their "translation" into Latin."""
    records = list(chain(*(lowres_ner.read(DATA / f"kaznerd/IOB2_{part}.txt") for part in ("test", "valid"))))
    records = records[: _count((record.text for record in records), words)]
    lowres_ner.write(records, folder / "gold.conll", "conll")
    lowres_ner.write(records, folder / "gold.jsonl")
    fewer = (record.with_entities(span for span in record.entities if span.end % 5) for record in records)
    lowres_ner.write(fewer, folder / "other.jsonl")
    with (folder / "translations.jsonl").open("w", encoding="utf-8") as file:
        for text in texts_to_translate(records):
            print(
                json.dumps({"source": text, "target": registry.languages["kk"].normalize(text, "Latn").text}), file=file
            )


def write_unlabelled(folder: Path, words: int) -> None:
    """Uyghur Wikipedia: a sentence a line, a folder of short files, and a tenth of it as DOCX and PDF."""
    uyghur = registry.languages["ug"]
    with gzip.open(DATA / "uyghur-wikipedia/ug_arab.txt.gz", "rt", encoding="utf-8") as wikipedia:
        lines = [line[start:end] for line in wikipedia for start, end in uyghur.sentences(line)]
    lines = [line for line in lines if uyghur.detect_script(line) == "Arab"]
    lines = lines[: _count(lines, words)]
    (folder / "lines.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "one-line.txt").write_text(" ".join(lines), encoding="utf-8")
    (folder / "files").mkdir()
    for first in range(0, len(lines), FILE_LINES):
        (folder / f"files/{first:06}.txt").write_text("\n".join(lines[first : first + FILE_LINES]), encoding="utf-8")
    produce("libreoffice", [Sample("pages", lines[: len(lines) // 10 + 1], "UKIJ Tuz")], folder)


def write_models(folder: Path) -> None:
    """Kazakh models of sentences that are in none of the inputs: a CRF, a tiny encoder, and a tagger made of it."""
    lowres_ner.write(list(lowres_ner.read(DATA / "kaznerd/IOB2_valid.txt"))[-2000:], data := folder / "train.jsonl")
    lowres_ner.run("kk", data=data, recipe="crf", settings={"options.iterations": 15}, out=folder / "kazakh")
    settings = {"train.epochs": 1, "baseline": False}
    lowres_ner.run("kk", tiny_encoder(folder / "tiny"), data=data, settings=settings, out=folder / "teacher")
