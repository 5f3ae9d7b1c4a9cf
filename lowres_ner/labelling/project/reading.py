"""Reading a project as a corpus."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lowres_ner.corpus.locating import PARTS
from lowres_ner.errors import unknown
from lowres_ner.labelling.project.database import Database
from lowres_ner.plugin import InputFile
from lowres_ner.text import Document


def read_project(file: InputFile) -> Iterator[Document]:
    """The labelled sentences or, where only texts are wanted, all of them. Each has its part in `meta`."""
    if (part := file.options.get("part")) and part not in PARTS:
        raise unknown("part", part, PARTS)
    states = "state = 'labelled'" if file.labelled else "state != 'context'"
    with closing(Database(file.path)) as database:
        for sentence in database.all_sentences(f"{states} AND part = coalesce(?, part)", part):
            record = sentence.record
            yield record if record.source else replace(record, source=file.at(sentence.number))


def labelled_parts(path: Path) -> list[str]:
    with closing(Database(path)) as database:
        query = "SELECT 1 FROM sentences WHERE state = 'labelled' AND part = ? LIMIT 1"
        return [part for part in PARTS if database.run(query, part)]
