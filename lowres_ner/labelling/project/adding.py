"""Adding texts and labelled records to a project, each only once."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field, ValidationError

from lowres_ner.corpus.grouping import document_names
from lowres_ner.corpus.locating import PARTS
from lowres_ner.corpus.same_text import text_key
from lowres_ner.corpus.schemas import schema_for
from lowres_ner.labelling.project.database import Database, encode_details, encode_spans
from lowres_ner.labelling.project.parts import assign_parts, draw
from lowres_ner.labelling.project.sources import Batch
from lowres_ner.labelling.sentences import cut, has_letters, record_name
from lowres_ner.progress import progress
from lowres_ner.text import Document, Span

log = logging.getLogger("lowres_ner")


@dataclass(slots=True)
class _Entry:
    """A sentence on its way in. `groups` names its document and its record. Without a `key`, it is context."""

    record: Document
    groups: tuple[str, str]
    key: str | None
    part: str | None = None


class _AuditNote(BaseModel):
    """What `suggest --audit` says of a record that it doubts."""

    rank: int = Field(gt=0, lt=2**31)
    problem: str
    labelled: list[Span]
    predicted: list[Span]


def add_batch(database: Database, batch: Batch) -> None:
    """Add all of the batch or, after a kill, none of it."""
    with database.transaction():
        labelled, texts = _add_labelled(database, batch.labelled), _add_texts(database, batch.texts)
        database.run_many("INSERT OR IGNORE INTO files VALUES (?)", ([key] for key in batch.digests))
        database.set("sentences", database.run("SELECT count(*) FROM sentences WHERE state != 'context'")[0][0])
    if batch.labelled or batch.texts:
        log.info("Added %d sentences to label and %d labelled records. Repeats are left out.", texts, labelled)


def _key(database: Database, text: str) -> str:
    same = text_key(text, database.language, database.script)
    return hashlib.blake2b(same.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def _groups(records: Sequence[Document]) -> list[tuple[str, str]]:
    own = map(record_name, records)
    return [(document or name, name) for document, name in zip(document_names(records), own, strict=True)]


def _add_texts(database: Database, records: Sequence[Document]) -> int:
    if not records:
        return 0
    seen = {key for (key,) in database.run("SELECT key FROM sentences UNION ALL SELECT key FROM covered")}
    entries = []
    with progress("Adding texts", len(records)) as step:
        for record, groups in zip(records, _groups(records), strict=True):
            for sentence in cut(record, groups[0], database.language):
                key = _key(database, sentence.text)
                entries.append(
                    _Entry(sentence, groups, key if key not in seen and has_letters(sentence.text) else None)
                )
                seen.add(key)
            step()
    # A repeat is stored only where it is the context of a new sentence.
    kept = [own for at, own in enumerate(entries) if any(near.key for near in entries[max(at - 1, 0) : at + 2])]
    _insert(database, kept, imported=False)
    return sum(entry.key is not None for entry in kept)


def _add_labelled(database: Database, records: Sequence[Document]) -> int:
    if not records:
        return 0
    types, schema = sorted({span.label for record in records for span in record.entities}), database.schema
    named_types = schema_for(types, database.language)
    database.set_types([*schema.types, *(named_types[name] for name in types if name not in schema.labels)])
    entries: dict[str, _Entry] = {}
    differing = []
    for record, groups in zip(records, _groups(records), strict=True):
        key = _key(database, record.text)
        stored = next(iter(database.sentences("key = ?", key)), None)
        if earlier := entries[key].record if key in entries else stored and stored.answer and stored.record:
            differing += [record] if _names(earlier) != _names(record) else []
        elif record.text.strip():
            named = record.meta.get("part")
            entries[key] = _Entry(record, groups, key, stored.part if stored else named if named in PARTS else None)
    if differing:
        log.warning(
            "%d record(s) have other labels than the same text has in the project, which keeps its own. The first: %s",
            len(differing),
            differing[0].source or differing[0].id,
        )
    # The unlabelled copies of these records and of their sentences stay only as context.
    pieces = [cut(entry.record, "", database.language) for entry in entries.values()]
    covered = [[_key(database, own.text)] for sentences in pieces if len(sentences) > 1 for own in sentences]
    database.run_many("INSERT OR IGNORE INTO covered VALUES (?)", covered)
    retire = (
        "UPDATE sentences SET key = NULL, state = 'context', revision = revision + 1 WHERE key = ? AND answer IS NULL"
    )
    database.run_many(retire, [*covered, *([key] for key in entries)])
    for number, entry in enumerate(entries.values(), _insert(database, list(entries.values()), imported=True)):
        offered = json.dumps(types if entry.record.types is None else sorted(entry.record.types))
        insert = "INSERT INTO answers (sentence, kind, spans, types) VALUES (?, 'imported', ?, ?)"
        database.run(insert, number, encode_spans(entry.record.entities), offered)
        label = "UPDATE sentences SET state = 'labelled', imported = 1, answer = last_insert_rowid() WHERE number = ?"
        database.run(label, number)
        if entry.part != "test" and (audit := _audit_note(entry.record)):
            database.run("INSERT INTO revisits VALUES (?, ?, ?)", number, audit.rank, audit.model_dump_json())
    if entries:
        database.set("audit_due", True)
    return len(entries)


def _audit_note(record: Document) -> _AuditNote | None:
    try:
        return _AuditNote.model_validate(record.meta["audit"]) if "audit" in record.meta else None
    except ValidationError:
        return None


def _names(record: Document) -> list[tuple[str, str]]:
    return [(span.label, text_key(span.text)) for span in record.entities]


def _insert(database: Database, entries: Sequence[_Entry], imported: bool) -> int:
    """Store the entries under consecutive numbers, and return the first."""
    _settle_parts(database, [entry for entry in entries if entry.key], imported)
    first: int = database.run("SELECT coalesce(max(number), 0) + 1 FROM sentences")[0][0]
    database.run_many(
        "INSERT INTO sentences (number, key, document, part, draw, state, text, details) VALUES (?,?,?,?,?,?,?,?)",
        (
            (
                number,
                entry.key,
                entry.groups[0],
                entry.part or "",
                draw(entry.key or ""),
                "open" if entry.key else "context",
                entry.record.text,
                encode_details(entry.record),
            )
            for number, entry in enumerate(entries, first)
        ),
    )
    return first


def _settle_parts(database: Database, entries: Sequence[_Entry], imported: bool) -> None:
    """A document that lies in one part already takes its new sentences there, unless that leaves no test share.

    Texts and imported records are counted apart, or a few texts would all go to make up a large corpus's test share.
    """
    sizes = "SELECT part, count(*) FROM sentences WHERE key IS NOT NULL AND imported = ? GROUP BY part"
    held = Counter(dict(database.run(sizes, imported)))
    held.update(entry.part for entry in entries if entry.part)
    query = "SELECT document, min(part) FROM sentences WHERE part != '' GROUP BY document HAVING min(part) = max(part)"
    homes = dict(database.run(query))
    for entry in entries:
        if not entry.part and (home := homes.get(entry.groups[0])) and (held["test"] or home != "train"):
            entry.part = home
            held[home] += 1
    free = [entry for entry in entries if not entry.part]
    levels = [[own.groups[0] for own in free], [own.groups[1] for own in free], [own.key or "" for own in free]]
    parts, level = assign_parts(levels, held)
    for entry, part in zip(free, parts, strict=True):
        entry.part = part
    if level and len(set(parts)) > 1:
        log.info("These are too few documents to keep each in one part, so the test score may be a little too high.")
