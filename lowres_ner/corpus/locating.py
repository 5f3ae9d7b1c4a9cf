"""From what a user named or passed as a corpus to the files, or the objects, of its parts."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lowres_ner.corpus.datasets import dataset_files
from lowres_ner.corpus.folders import ALL, folder_parts, part_named
from lowres_ner.corpus.hub import PREFIX, hub_parts, is_hub_name
from lowres_ner.errors import DataError, UsageError, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin import Dataset, Language, Splits, quote, registry

log = logging.getLogger("lowres_ner")
Records = StrPath | Iterable[Any]
"""A file, documents, or rows such as those of a `datasets.Dataset`."""
CorpusLike = Records | Mapping[str, Records] | Splits
"""Records, a folder, the name of a data set here or on the Hub, or records by part as in a `DatasetDict`."""
PARTS = ("train", "valid", "test")


@dataclass(frozen=True)
class FilePart(os.PathLike[str]):
    """One part of a file whose format fixes each record's part."""

    path: Path
    part: str

    def __fspath__(self) -> str:
        return os.fspath(self.path)


@dataclass(frozen=True)
class Located:
    """A corpus that has been found but not read. `parts` has some of `PARTS`, or only `ALL`."""

    name: str
    parts: Mapping[str, Sequence[Records]]
    terms: str = ""
    language: str | None = None
    schema: str | None = None
    others: Sequence[Path] = ()
    """The files in its folder that belong to no part."""
    splits: Splits | None = None
    """The corpus itself, if it came ready."""


def corpora(given: CorpusLike | Sequence[CorpusLike] | None) -> list[CorpusLike]:
    """One corpus or several, as a list. A list of documents or of rows is one corpus."""
    if given is None or (isinstance(given, str) and not given):
        return []
    if isinstance(given, list | tuple) and all(map(_is_corpus, given)):
        return list(given)
    return [given]


def _is_corpus(item: object) -> bool:
    if isinstance(item, Mapping):
        return any(part_named(str(key)) for key in item)
    return isinstance(item, Splits | os.PathLike | Iterable)


def locate(data: CorpusLike, language: Language | None = None) -> Located:
    """Find a corpus, and download it if need be. A data set's name wins over a folder, which is written ./name."""
    if isinstance(data, Splits):
        return _ready(data)
    if isinstance(data, Mapping):
        return Located("data", _by_part({str(split): [records] for split, records in data.items()}, "the data"))
    if not isinstance(data, str | os.PathLike):
        return Located("data", {ALL: [data]})
    name, path = os.fspath(data), Path(data)
    if isinstance(data, str) and (
        name in registry.datasets or (name.lower() in registry.datasets and not path.exists())
    ):
        return _named(registry.datasets.find(name), language)
    if path.is_dir():
        parts, others = folder_parts(path, language)
        alone = len(parts.get(ALL, ())) == 1
        return Located(path.resolve().name, _file_parts(parts[ALL][0]) if alone else parts, others=others)
    if path.exists():
        return Located(path.resolve().name, _file_parts(path))
    if isinstance(data, str) and is_hub_name(name):
        files, terms = hub_parts(name, language)
        return Located(name.removeprefix(PREFIX).replace("/", "--"), _by_part(files, name), terms)
    if path.suffix or not isinstance(data, str):
        raise DataError("there is no such file or folder. Check the path.", path)
    if len(path.parts) > 1:
        raise DataError(f"there is no such file or folder. Check the path. A Hub data set is {PREFIX}OWNER/NAME.", path)
    raise unknown("file, folder or data set", name, registry.datasets)


def _file_parts(path: Path) -> dict[str, Sequence[Records]]:
    fixed = (part for format in registry.formats.values() if format.parts for part in format.parts(path))
    parts: dict[str, Sequence[Records]] = {part: [FilePart(path, part)] for part in fixed} if path.is_file() else {}
    return parts if "train" in parts else {ALL: [path]}


def locate_part(data: CorpusLike, part: str, language: Language | None) -> Located:
    """The one part of a corpus that is wanted, as `ALL`. A corpus that is not in parts is taken whole."""
    found = locate(as_named(data), language)
    if not (pieces := found.parts.get(ALL) or found.parts.get(part)):
        raise DataError(f"this corpus has no {part} part. Name the file to use.", found.name)
    if ALL not in found.parts:
        log.info("Using the %s part of %s.", part, found.name)
    return replace(found, parts={ALL: pieces}, others=(), splits=None)


def as_named(data: CorpusLike) -> CorpusLike:
    """Where a file is expected, a string is a path unless there is none and it names a data set."""
    if isinstance(data, str) and (Path(data).is_file() or not (data.lower() in registry.datasets or is_hub_name(data))):
        return Path(data)
    return data


def _ready(splits: Splits) -> Located:
    return Located(splits.name, {part: [getattr(splits, part)] for part in PARTS}, splits.terms, splits=splits)


def _named(dataset: Dataset, language: Language | None) -> Located:
    # A data set filed under und belongs to a language with no built-in plugin, and someone may write one.
    fitting = (language.code, registry.languages.default.code) if language and not language.undetermined else ()
    if language and fitting and dataset.language not in fitting:
        raise UsageError(
            f"{dataset.name} is not in {language.name}. Use it with --lang {dataset.language}, or as a --source."
        )
    splits = dataset.generate() if dataset.generate else None
    parts = _ready(splits).parts if splits else {part: [path] for part, path in dataset_files(dataset).items()}
    schema = (splits and splits.schema) or dataset.schema
    return Located(dataset.name, parts, dataset.terms, dataset.language, schema, splits=splits)


def _by_part(splits: Mapping[str, Sequence[Records]], where: str) -> dict[str, Sequence[Records]]:
    """A lone split is the whole corpus, whatever its name: the Hub calls that one "train"."""
    if len(splits) == 1:
        return {ALL: next(iter(splits.values()))}
    parts: dict[str, Sequence[Records]] = {}
    for split, records in splits.items():
        if not (part := part_named(split)) or part in parts:
            raise DataError(
                f"the split {quote(split)} is not the one train, validation or test part. Pass the splits "
                "themselves as train, valid and test.",
                where,
            )
        parts[part] = records
    return parts
