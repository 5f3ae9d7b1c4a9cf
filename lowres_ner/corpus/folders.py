"""Telling the parts of a corpus in a folder by their names."""

import logging
import re
from collections import defaultdict
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import is_hidden, refuse_half_written
from lowres_ner.plugin import Language, registry
from lowres_ner.plugin.findings import Report

log = logging.getLogger("lowres_ner")
ALL = "all"
"""The name of the one part of a corpus that has not been split."""
_NOT_CORPORA = {"readme", "license", "licence", "info", "infos"}
_COMPANIONS = ("labels.txt", "label.json", "dataset_dict.json")
_NAMES = {
    "train": {"train", "training"},
    "valid": {"valid", "validation", "val", "dev", "devel", "development", "testa"},
    "test": {"test", "testing", "testb"},
}
_SHARD = re.compile(r"-\d+-of-\d+.*")


def _words(name: str) -> set[str]:
    return set(re.findall("[a-z]+", name.lower()))


def part_named(name: str) -> str | None:
    """The part of a corpus that a file's or a split's name says, if it says one."""
    parts = [part for part, names in _NAMES.items() if _words(name) & names]
    return parts[0] if len(parts) == 1 else None


def is_part_name(name: str) -> bool:
    return any(name.lower() in names for names in _NAMES.values())


def corpus_files(folder: Path, report: Report = lambda _: None) -> list[Path]:
    """The files to read if the folder is one corpus, as a brat folder is. Otherwise none."""
    if not folder.is_dir():
        return []
    found = (format.in_folder(folder, report) for format in registry.formats.values() if format.in_folder)
    # The scratch of a command that was killed is hidden, and must not pass for a corpus.
    visible = ([path for path in paths if not _is_hidden_in(folder, path)] for paths in found)
    files = next(filter(None, visible), [])
    for parent in {path.parent for path in files}:
        refuse_half_written(parent)
    return files


def _is_hidden_in(folder: Path, path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts[len(folder.parts) :])


def folder_parts(folder: Path, language: Language | None) -> tuple[dict[str, list[Path]], list[Path]]:
    """A folder's files by part, or under `ALL` its one corpus, and the files that belong to no part."""
    refuse_half_written(folder)
    if any(path.parent == folder for path in corpus_files(folder)):
        return {ALL: [folder]}, []
    entries = _entries(folder) or _entries(folder / "data")
    found, other_languages = {}, []
    for part, names in _NAMES.items():
        fitting = [name for name in entries if _words(name) & names]
        chosen = [name for name in fitting if language and language.code in _words(name)] or fitting
        if len(chosen) > 1:
            raise DataError(
                f"{' and '.join(chosen)} could each be the {part} part. Name the files themselves, or put the code "
                "of the language (--lang) in the name of the right one only.",
                folder,
            )
        if chosen:
            found[part] = chosen[0]
            other_languages += [name for name in fitting if name not in chosen]
    if len(set(found.values())) < len(found):
        raise DataError("one file is named like two parts. Name the files themselves.", folder)
    if not found and len(entries) != 1:
        raise DataError("no file here is named like train, valid (or dev) or test. Name the files.", folder)
    if other_languages:
        log.warning(
            "%s: not used, for want of the language's code in the name: %s.", folder, ", ".join(other_languages)
        )
    parts = {part: entries.pop(name) for part, name in (found or {ALL: next(iter(entries))}).items()}
    return parts, [path for name, paths in entries.items() if name not in other_languages for path in paths]


def _entries(folder: Path) -> dict[str, list[Path]]:
    """What may be a corpus, by name. The numbered shards of one file are one entry."""
    entries: defaultdict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        described = path.suffix.lower() == ".md" or path.name in _COMPANIONS or _words(path.name) & _NOT_CORPORA
        if not (described or is_hidden(path)) and (path.is_file() or corpus_files(path)):
            entries[_SHARD.sub("", path.name)].append(path)
    return dict(entries)
