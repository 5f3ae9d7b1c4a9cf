"""Counting a corpus and finding its faults."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lowres_ner.corpus.checking import findings, statistics
from lowres_ner.corpus.datasets import dataset_files, folder_files, part_named
from lowres_ner.corpus.loading import locate
from lowres_ner.corpus.reading import as_language, read
from lowres_ner.corpus.writing import refuse_input, write
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Dataset, Finding, Language, record, registry
from lowres_ner.text import Document

_LEVELS = ("error", "warning", "note")


def check(
    *data: StrPath,
    lang: str | None = None,
    train: StrPath | None = None,
    valid: StrPath | None = None,
    test: StrPath | None = None,
    format: str | None = None,
    sample: int = 0,
    seed: int = 0,
    out: StrPath | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Check files, a folder or a named data set.

    The result has `ok` (no error), `splits` and `total` with the counts, `findings`, and `sample` records
    drawn at random, which are also written to `out` if that is given.
    """
    if out and not sample:
        raise UsageError("--out is where the sample goes. Say how many records to draw with --sample.")
    language = as_language(lang)
    files = {part: Path(path) for part, path in (("train", train), ("valid", valid), ("test", test)) if path}
    parts: dict[str, Sequence[Document]] = {}
    for named in map(locate, data):
        if isinstance(named, Dataset):
            language = language or registry.languages.find(named.language)
        if isinstance(named, Dataset) and named.generate:
            splits = named.generate()
            parts |= {"train": splits.train, "valid": splits.valid, "test": splits.test}
            continue
        for part, path in _files(named, language).items():
            taken = files.keys() | parts.keys()
            files[next((name for name in (part, path.name) if name not in taken), str(path))] = path
    if not (files or parts):
        raise UsageError("name a file, a folder or a data set to check.")
    found: list[Finding] = []
    for part in sorted(files, key=lambda part: {"train": 0, "valid": 1, "test": 2}.get(part, 3)):
        parts[part] = _read(files[part], format, language, found)
    found += findings(parts, language or registry.languages.find("und"))
    documents = [document for part in parts.values() for document in part]
    drawn = sorted(random.Random(seed).sample(range(len(documents)), min(sample, len(documents))))
    if out:
        refuse_input(out, files.values())
        write([documents[index] for index in drawn], out, force=force)
    return {
        "ok": not any(finding.level == "error" for finding in found),
        "splits": {name: statistics(part) for name, part in parts.items()},
        "total": statistics(documents),
        "findings": [_plain(f) for f in sorted(found, key=lambda f: (_LEVELS.index(f.level), f.kind))],
        "sample": [record(documents[index]) for index in drawn],
    }


def _files(named: Dataset | Path, language: Language | None) -> dict[str, Path]:
    if isinstance(named, Dataset):
        return dataset_files(named)
    return folder_files(named, language) if named.is_dir() else {part_named(named) or named.name: named}


def _read(path: Path, format: str | None, language: Language | None, found: list[Finding]) -> list[Document]:
    before = len(found)
    documents: list[Document] = []
    try:
        documents.extend(read(path, format, language=language, report=found.append, keep_going=True, keep_source=False))
    except DataError as error:
        if len(found) == before:
            raise
        # What was found on the way may be the very reason, such as every record being bad.
        found.append(Finding("error", "unreadable", str(error)))
    return documents


def _plain(finding: Finding) -> dict[str, Any]:
    file, line = (finding.source.file, finding.source.line) if finding.source else (None, None)
    return {
        "level": finding.level,
        "kind": finding.kind,
        "file": file,
        "line": line,
        "message": finding.message,
    }
