"""Which records must stay in one part: duplicates, and the pieces of one source document."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import PurePath

from lowres_ner.corpus.same_text import text_key
from lowres_ner.plugin import quote, registry
from lowres_ner.text import Document, Source

log = logging.getLogger("lowres_ner")
DOCUMENT_KEYS = ("document", "doc_id", "document_id", "docid", "doc_key")
"""The keys of `meta` that name a record's source document."""
_COLLECTIONS = {".json", ".jsonl", ".tsv", ".gz", ".ann"}


def origins_noted(corpus: object, documents: Iterable[Document]) -> list[Document]:
    """The documents read from a corpus, each with the place that it first came from in `meta["source"]`.

    A file's reader has put it there already. For documents that were passed as such, it is their own source.
    """
    return list(documents if isinstance(corpus, str | os.PathLike) else map(_with_origin, documents))


def _with_origin(document: Document) -> Document:
    if not document.source or document.source.file.startswith("<") or "source" in document.meta:
        return document
    place = {key: value for key, value in asdict(document.source).items() if value is not None}
    return replace(document, meta={**document.meta, "source": place})


def at_origin(document: Document) -> Document:
    """The document with the earlier source in its `meta`, if there is one, as its source again."""
    if not (origin := _origin(document)):
        return document
    return replace(
        document, source=origin, meta={key: value for key, value in document.meta.items() if key != "source"}
    )


def _origin(document: Document) -> Source | None:
    place = document.meta.get("source")
    if isinstance(place, Mapping) and "file" in place and place.keys() <= {"file", "line", "page"}:
        return Source(**place)
    return None


def group_keys(documents: Sequence[Document], largest_share: float) -> list[str]:
    """A key for each record, which those that belong together share. It does not depend on the other records.

    The exception is a source that holds over `largest_share` of the corpus. It is an archive and no document,
    so its lines or pages are the groups.
    """
    texts = [text_key(document.text) for document in documents]
    suffixes = _collection_suffixes()
    candidates = [_sources(document, suffixes) for document in documents]
    sizes = Counter(key for keys in candidates for key, _ in keys)
    largest = max(1, largest_share * len(documents))
    if large := [key for key, size in sizes.items() if size > largest and key.startswith("document ")]:
        log.warning("%s is too much of the corpus to stay in one part, which flatters scores.", quote(large[0]))
    keys = [
        next((key for key, least in own if least <= sizes[key] <= largest), text)
        for own, text in zip(candidates, texts, strict=True)
    ]
    return _with_copies_joined(keys, texts)


def document_names(records: Iterable[Document]) -> list[str | None]:
    """For each record, the source document that it is a piece of: the one that it names, or else its file.

    A record that is a whole document, as in a JSONL file, gets None.
    """
    suffixes = _collection_suffixes()
    is_collection = cache(lambda file: PurePath(file).suffix.lower() in suffixes)

    def name(record: Document) -> str | None:
        if named := _named_documents(record):
            return named[0]
        source = record.source
        if not source or source.file.startswith("<") or record.tokens is not None or is_collection(source.file):
            return None
        return source.file

    return list(map(name, records))


def _collection_suffixes() -> set[str]:
    return _COLLECTIONS | {format.suffix for format in registry.formats.values()} - {"", ".txt", ".html"}


def _named_documents(record: Document) -> list[str]:
    named = (record.meta.get(key) for key in DOCUMENT_KEYS)
    return [str(name) for name in named if isinstance(name, str | int) and name != ""]


def _sources(document: Document, collection_suffixes: set[str]) -> list[tuple[str, int]]:
    """What the record may be a piece of, the largest first, each with how many records it takes to show that."""
    found = [(f"document {name}", 1) for name in _named_documents(document)]
    if origin := _origin(document):
        if document.tokens is not None or PurePath(str(origin.file)).suffix.lower() in collection_suffixes:
            found.append((f"place {origin}", 2))
        else:
            found += [(f"file {origin.file}", 1), (f"place {origin}", 1)]
    return found


def _with_copies_joined(keys: Sequence[str], texts: Sequence[str]) -> list[str]:
    """A group that only repeats earlier records joins them.

    Documents that merely share a sentence stay apart, or stock phrases would chain a whole corpus together.
    """
    members: defaultdict[str, list[str]] = defaultdict(list)
    for key, text in zip(keys, texts, strict=True):
        members[key].append(text)
    first: dict[str, str] = {}
    joined = {}
    for key, own in members.items():
        joined[key] = first[max(own, key=len)] if all(text in first for text in own) else key
        for text in own:
            first.setdefault(text, joined[key])
    return [joined[key] for key in keys]
