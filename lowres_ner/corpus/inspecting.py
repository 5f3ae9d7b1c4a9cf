"""Reading a corpus for `check`: as it stands, unsplit, and past any bad record."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lowres_ner.corpus.folders import ALL, part_named
from lowres_ner.corpus.locating import PARTS, CorpusLike, Records, corpora, locate, locate_part
from lowres_ner.corpus.reading import read
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Finding, Language, registry
from lowres_ner.text import Document, Source


@dataclass
class Inspected:
    """The parts of a corpus by name, with what its readers found and the files that they read."""

    language: Language
    parts: dict[str, list[Document]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)


def inspect(
    data: Sequence[CorpusLike], given: Mapping[str, Records | None], language: Language | None, format: str | None
) -> Inspected:
    """Read the parts that are `given` by name, and those of each corpus in `data`."""
    pieces: dict[str, Sequence[Records]] = {}
    for part, named in given.items():
        if listed := [piece for corpus in corpora(named) for piece in locate_part(corpus, part, language).parts[ALL]]:
            pieces[part] = listed
    unused: list[Path] = []
    for corpus in data:
        found = locate(corpus, language)
        language = language or (registry.languages.find(found.language) if found.language else None)
        unused += found.others
        for part, records in found.parts.items():
            if part == ALL and isinstance(corpus, str | os.PathLike) and Path(corpus).is_file():
                part = part_named(found.name) or found.name
            pieces[_free_name(part, records[0], pieces)] = records
    if not pieces:
        raise UsageError("name a file, a folder or a data set to check.")
    result = Inspected(language or registry.languages.default)
    for part in sorted(pieces, key=lambda part: PARTS.index(part) if part in PARTS else len(PARTS)):
        result.parts[part] = [doc for records in pieces[part] for doc in _read(records, format, language, result)]
    message = "this file is named like no part, so it was not checked. Name it to check it."
    result.findings += [Finding("warning", "unused-file", message, Source(str(path))) for path in unused]
    result.paths += unused
    return result


def _free_name(part: str, records: Records, taken: Mapping[str, object]) -> str:
    names = [part, Path(records).name, str(records)] if isinstance(records, str | os.PathLike) else [part]
    return next((name for name in names if name not in taken), f"{part} {len(taken) + 1}")


def _read(records: Records, format: str | None, language: Language | None, result: Inspected) -> list[Document]:
    if isinstance(records, str | os.PathLike):
        result.paths.append(Path(records))
        records = Path(records) if isinstance(records, str) else records
    elif isinstance(records, list | tuple) and not records:
        return []
    found, before = result.findings, len(result.findings)
    documents: list[Document] = []
    try:
        documents += read(records, format, language=language, report=found.append, keep_going=True, keep_source=False)
    except DataError as error:
        if len(found) == before:
            raise
        # What was found on the way may be the very reason, such as every record being bad.
        found.append(Finding("error", "unreadable", str(error)))
    return documents
