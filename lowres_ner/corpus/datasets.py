"""Finding the files of a named data set or of a folder."""

import hashlib
import logging
import os
import re
from pathlib import Path

from lowres_ner.corpus.reading import brat_files
from lowres_ner.errors import DataError
from lowres_ner.files import is_hidden
from lowres_ner.plugin import DataFile, Dataset, Language

log = logging.getLogger("lowres_ner")
_NOT_CORPORA = {"readme", "license", "licence", "info"}
_NAMES = {
    "train": {"train", "training"},
    "valid": {"valid", "validation", "val", "dev", "devel", "development", "testa"},
    "test": {"test", "testing", "testb"},
}


def dataset_files(dataset: Dataset) -> dict[str, Path]:
    """Show the terms, then find each file under LOWRES_NER_DATA or in the cache, or download it."""
    log.info("Data: %s. %s\nTerms: %s", dataset.name, dataset.description, dataset.terms)
    return {part: _fetch(dataset, file) for part, file in dataset.files.items()}


def _fetch(dataset: Dataset, file: DataFile) -> Path:
    folder = os.environ.get("LOWRES_NER_DATA")
    if folder and (local := Path(folder, dataset.name, file.name)).is_file():
        with local.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != file.sha256:
                raise DataError(
                    f"this is not the file of {dataset.name}: its checksum differs. Get it again from "
                    f"{file.url}, or use your own version with --data {local.parent}.",
                    local,
                )
        return local
    import pooch

    try:
        cache = pooch.os_cache("lowres-ner") / dataset.name
        return Path(pooch.retrieve(file.url, f"sha256:{file.sha256}", fname=file.name, path=cache))
    except (OSError, ValueError) as error:
        why = "its checksum differs" if "does not match" in str(error) else type(error).__name__
        raise DataError(
            f"{file.url} could not be downloaded ({why}). Try again, or save it as "
            f"FOLDER/{dataset.name}/{file.name} and set LOWRES_NER_DATA to FOLDER."
        ) from error


def _words(path: Path) -> set[str]:
    return set(re.findall("[a-z]+", path.name.lower()))


def part_named(path: Path) -> str | None:
    """The part of a corpus that the file's name says, if it says one."""
    parts = [part for part, names in _NAMES.items() if _words(path) & names]
    return parts[0] if len(parts) == 1 else None


def folder_files(folder: Path, language: Language | None) -> dict[str, Path]:
    """A folder's files by the part that their names give, or under "all" its one corpus."""
    entries = [
        path
        for path in sorted(folder.iterdir())
        if not is_hidden(path) and path.suffix.lower() != ".md" and path.name not in ("labels.txt", "label.json")
        if not _words(path) & _NOT_CORPORA and (path.is_file() or brat_files(path))
    ]
    if any(path.suffix == ".ann" for path in entries):
        return {"all": folder}
    found = {}
    for part, names in _NAMES.items():
        fitting = [path for path in entries if _words(path) & names]
        own = [path for path in fitting if language and language.code in _words(path)]
        if len(own or fitting) > 1:
            listed = " and ".join(path.name for path in own or fitting)
            raise DataError(
                f"{listed} could each be the {part} part. Name the files themselves, or put the code of "
                "the language (--lang) in the name of the right one only.",
                folder,
            )
        if fitting:
            found[part] = (own or fitting)[0]
    if len(set(found.values())) < len(found):
        raise DataError("one file is named like two parts. Name the files themselves.", folder)
    if not found and len(entries) != 1:
        raise DataError("no file here is named like train, valid (or dev) or test. Name the files.", folder)
    return found or {"all": entries[0]}
