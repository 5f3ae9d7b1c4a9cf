"""Fetching the files of a data set that a plugin names."""

import hashlib
import logging
import os
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.plugin import DataFile, Dataset

log = logging.getLogger("lowres_ner")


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
