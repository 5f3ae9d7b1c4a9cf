"""The tables of a project, and its sentences as documents."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from lowres_ner.errors import DataError
from lowres_ner.files.database import SqliteFile
from lowres_ner.labelling.plugin import APPLICATION_ID, is_project
from lowres_ner.plugin import EntityType, Language, LanguageSpec, Schema, registry
from lowres_ner.text import Document, Source, Span

VERSION = 1
# Rows are read this many at a time, so that no reader keeps an answer waiting.
_PAGE = 500
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE files (digest TEXT PRIMARY KEY);
CREATE TABLE sentences (
    number INTEGER PRIMARY KEY,
    key TEXT UNIQUE,                     -- a hash that duplicates share; NULL if it is kept only as context
    document TEXT NOT NULL,              -- the source document
    part TEXT NOT NULL,                  -- train, valid or test
    draw INTEGER NOT NULL,               -- its place in the random order
    state TEXT NOT NULL,                 -- open, labelled, skipped or context
    imported INTEGER NOT NULL DEFAULT 0, -- whether it came with labels
    revision INTEGER NOT NULL DEFAULT 0, -- rises with each answer and each undo
    answer INTEGER,                      -- the answer that holds its labels
    text TEXT NOT NULL,
    details TEXT NOT NULL                -- JSON: id, meta, source and tokens
);
CREATE INDEX by_state ON sentences (state, part, draw, imported);
CREATE INDEX by_document ON sentences (document, part);
CREATE TABLE covered (key TEXT PRIMARY KEY) WITHOUT ROWID; -- the sentences inside imported records
CREATE TABLE answers (
    number INTEGER PRIMARY KEY,
    sentence INTEGER NOT NULL,
    kind TEXT NOT NULL,                  -- imported, accepted or skipped
    spans TEXT NOT NULL,                 -- JSON: [start, end, type] for each, in code points
    types TEXT NOT NULL,                 -- JSON: the types that there were to choose from
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX by_sentence ON answers (sentence);
CREATE INDEX undoable ON answers (number) WHERE kind != 'imported' AND NOT undone;
-- Sentences that are shown before any other: those whose answer was undone, and doubtful imported ones.
CREATE TABLE revisits (sentence INTEGER PRIMARY KEY, rank INTEGER NOT NULL, note TEXT NOT NULL);
-- The learner can make these two again.
CREATE TABLE suggestions (rank INTEGER PRIMARY KEY, sentence INTEGER NOT NULL UNIQUE, spans TEXT NOT NULL);
CREATE TABLE rounds (labels INTEGER PRIMARY KEY, learner TEXT NOT NULL, predictions TEXT NOT NULL);
PRAGMA application_id = {int.from_bytes(APPLICATION_ID)};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_ROWS = """SELECT s.number, part, document, state, revision, text, details, answer, spans, types
FROM sentences s LEFT JOIN answers a ON a.number = answer"""


@dataclass(frozen=True, slots=True)
class Sentence:
    """A stored sentence. `record` has its labels, if `answer` is the number of the answer that gave it some."""

    number: int
    part: str
    state: str
    revision: int
    answer: int | None
    record: Document


def encode_spans(spans: Iterable[Span]) -> str:
    return json.dumps([[span.start, span.end, span.label] for span in sorted(spans)])


def decode_spans(stored: str) -> list[Span]:
    return [Span(int(start), int(end), str(label)) for start, end, label in json.loads(stored)]


def encode_details(record: Document) -> str:
    source = record.source and [record.source.file, record.source.line, record.source.page]
    meta = {key: value for key, value in record.meta.items() if key not in ("document", "part", "audit")}
    details = {"id": record.id, "meta": meta or None, "source": source, "tokens": record.tokens}
    return json.dumps({key: value for key, value in details.items() if value is not None}, default=str)


class Database(SqliteFile):
    """A project's file. With `new`, it is an empty file that becomes one."""

    def __init__(self, path: Path, new: bool = False) -> None:
        if not new and not is_project(path):
            raise DataError("this is no labelling project. Name the file that `label` made, unpacked.", path)
        super().__init__(path, "labelling project", VERSION, _TABLES if new else "")
        # A view or a trigger in a file from elsewhere could run for ever.
        if self.run("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')"):
            raise self.damaged("it has views or triggers")

    @cached_property
    def language(self) -> Language:
        """The language as it read text when the project began, so that duplicates keep their keys."""
        return registry.languages.restore(self._valid("language", TypeAdapter(LanguageSpec).validate_python))

    @cached_property
    def script(self) -> str:
        return str(self._valid("script", str.title))

    @property
    def schema(self) -> Schema:
        return Schema("project", self._valid("types", lambda types: [EntityType(**own) for own in types]))

    def set_types(self, types: Iterable[EntityType]) -> None:
        self.set("types", list(map(asdict, types)))

    def _valid(self, name: str, parse: Any) -> Any:
        try:
            return parse(self.setting(name))
        except (TypeError, ValueError) as error:
            raise self.damaged(f"its {name} cannot be read") from error

    def sentences(self, condition: str, *values: object) -> list[Sentence]:
        """The sentences that an SQL condition picks. It may end with an order and a limit."""
        with self.transaction(writes=False):
            rows, labels = self.run(f"{_ROWS} WHERE {condition}", *values), frozenset(self.schema.labels)
        try:
            return [_sentence(labels, *row) for row in rows]
        except (TypeError, ValueError, AttributeError, RecursionError, DataError) as error:
            raise self.damaged("a sentence cannot be read") from error

    def all_sentences(self, condition: str, *values: object) -> Iterator[Sentence]:
        """Like `sentences`, in the order in which they were added, for any number of them."""
        numbers = [
            row[0] for row in self.run(f"SELECT number FROM sentences WHERE {condition} ORDER BY +number", *values)
        ]
        for start in range(0, len(numbers), _PAGE):
            # The plus keeps SQLite from walking the condition's index again for each page.
            page = f"+({condition}) AND s.number IN (SELECT value FROM json_each(?)) ORDER BY s.number"
            yield from self.sentences(page, *values, json.dumps(numbers[start : start + _PAGE]))


def _sentence(labels: frozenset[str], number: int, part: str, document: str, *row: Any) -> Sentence:
    state, revision, text, stored, answer, spans, offered = row
    details, types = json.loads(stored), frozenset(json.loads(offered)) if offered else labels
    record = Document(
        str(text),
        decode_spans(spans or "[]"),
        details.get("id", number),
        {**details.get("meta", {}), "document": document, "part": part},
        Source(*details["source"]) if "source" in details else None,
        [(int(start), int(end)) for start, end in details["tokens"]] if "tokens" in details else None,
        None if types >= labels else types & labels,
    )
    return Sentence(number, part, state, revision, answer, record)
