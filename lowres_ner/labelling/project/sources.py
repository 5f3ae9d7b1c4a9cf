"""Reading what a user brings to a project: plain texts, and corpora that have labels already."""

import logging
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from lowres_ner.corpus.folders import part_named
from lowres_ner.corpus.inputs import PLAIN_TEXT, list_files, read_inputs
from lowres_ner.corpus.reading import guess_reader, read, read_strictly
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.files import StrPath, digest, digest_files, real_path
from lowres_ner.plugin import InputFile, Language, Match
from lowres_ner.progress import progress
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


@dataclass
class Batch:
    """What one command brings. `digests` are those of the files that were read whole."""

    texts: list[Document] = field(default_factory=list)
    labelled: list[Document] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    errors: list[LowresNerError] = field(default_factory=list)


def read_batch(
    given: Iterable[StrPath | Document], project: Path, language: Language, format: str | None, known: Container[str]
) -> Batch:
    """Read documents, and the files whose digests are not `known`. A file's error does not stop the others."""
    batch, given = Batch(), list(given)
    documents = [item for item in given if isinstance(item, Document)]
    (batch.labelled if _has_labels(documents) else batch.texts).extend(documents)
    own = real_path(project)
    paths = list_files(item for item in given if not isinstance(item, Document))
    paths = [path for path in paths if real_path(path) not in (own, own.with_name(f"{own.name}-journal"))]
    # A lone training file is divided, as `run --data` would divide it.
    in_parts = any(part_named(path.stem) in ("valid", "test") for path in paths)
    with progress("Reading files", len(paths), show=len(paths) > 1) as step:
        for path in paths:
            errors = len(batch.errors)
            try:
                key = _digest(path, format)
                if key not in known:
                    _read_file(batch, path, language, format, part_named(path.stem) if in_parts else None)
                    batch.digests += [key] if key and len(batch.errors) == errors else []
            except UsageError:
                raise
            except LowresNerError as error:
                batch.errors.append(error)
            step()
    return batch


def _digest(path: Path, format: str | None) -> str:
    """Empty where the file must be read in any case: a pipe, a closed file, or a text whose labels lie beside it."""
    try:
        is_whole = path.is_file() and path.suffix != ".ann" and not path.with_suffix(".ann").exists()
        return digest([digest_files([path]), format]) if is_whole else ""
    except OSError:
        return ""


def _read_file(batch: Batch, path: Path, language: Language, format: str | None, part: str | None) -> None:
    texts = list(read_inputs([path], language, format=format, on_error=batch.errors.append))
    if _has_labels(texts) or _is_labelled_corpus(path, language, format):
        # Read as a corpus, it leaves out unfinished records, which then stay among the texts.
        records = read_strictly([path], format, language)
        batch.labelled += [replace(own, meta={"part": part, **own.meta}) if part else own for own in records]
        finished = {record.text for record in records}
        texts = [own for own in texts if own.text not in finished]
    elif any(own.entities for own in texts):
        log.info("%s has a model's predictions, which are no labels. Only its texts are added.", path)
    batch.texts += texts


def _is_labelled_corpus(path: Path, language: Language, format: str | None) -> bool:
    """Some formats give no labels when only their texts are asked for."""
    if format == PLAIN_TEXT or not path.is_file():
        return False
    try:
        if not format and not guess_reader(InputFile(path, lambda _: None, language), Match.YES):
            return False
        return _has_labels(read(path, format, language=language, report=lambda _: None, keep_going=True))
    except DataError:
        return False


def _has_labels(records: Iterable[Document]) -> bool:
    return any(span.score is None for record in records for span in record.entities)
