"""Writing documents in any format, to a stream, a file or a folder."""

import gzip
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from lowres_ner.corpus.reading import as_language
from lowres_ner.errors import UsageError
from lowres_ner.files import PARTIAL, StrPath, contents, locked, refuse_overwrite, remove, staged, writing
from lowres_ner.plugin import Finding, Format, Language, Output, Schema, record, registry
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document

__all__ = ["lines", "record", "refuse_input", "warn_if_misnamed", "writable", "write"]

log = logging.getLogger("lowres_ner")


def writable(format: str) -> Format:
    found = registry.formats.find(format)
    if not (found.lines or found.write or found.files):
        names = (name for name, known in registry.formats.items() if known.lines or known.write or known.files)
        raise UsageError(f'the format "{format}" cannot be written. Choose from: {", ".join(sorted(names))}.')
    return found


def lines(
    document: Document,
    format: str = "jsonl",
    *,
    language: Language | None = None,
    schema: Schema | None = None,
) -> str:
    """One document's text in a line-based format, with its line end."""
    if not (render := writable(format).lines):
        raise UsageError(f'the format "{format}" cannot be written a document at a time.')
    with logged(each=None) as report:
        return render(document, Output(report, language, schema))


def refuse_input(out: StrPath, inputs: Iterable[StrPath]) -> None:
    """Stop if writing `out` would replace one of the inputs, whatever --force says."""
    target = Path(out)
    for path in map(Path, inputs):
        if target.exists() and path.exists() and any(map(target.samefile, (path, *path.resolve().parents))):
            raise UsageError(f"{target} is or holds the input {path}. Choose another --out.")


def write(
    documents: Iterable[Document],
    out: StrPath | IO[str] | None = None,
    format: str = "jsonl",
    *,
    language: Language | str | None = None,
    schema: Schema | None = None,
    force: bool = False,
) -> None:
    """Write to a path, a text stream or stdout. Each span that the format cannot hold is logged.

    A path gets the whole output or none of it, gzipped if its name ends in .gz.
    """
    chosen = writable(format)
    with logged(each=None) as report:
        output = Output(report, as_language(language), schema)
        if chosen.files:
            if not isinstance(out, str | os.PathLike):
                raise UsageError(f"{chosen.name} is a folder of files. Name the folder with --out.")
            refuse_overwrite(Path(out), force)
            written = write_folder(Path(out), chosen.files(documents, output), force)
            if others := [name for name in contents(Path(out)) if name not in written]:
                message = f"{len(others)} older file(s), such as {others[0]}, are still in {out}."
                report(Finding("warning", "older-files", message))
        elif isinstance(out, str | os.PathLike):
            _write_file(Path(out), pieces(chosen, documents, output), force)
            warn_if_misnamed(Path(out), chosen)
        else:
            (out or sys.stdout).writelines(pieces(chosen, documents, output))


def warn_if_misnamed(out: Path, written: Format) -> None:
    named = registry.formats.get(out.suffix[1:].lower())
    if named and named.suffix and named.suffix != written.suffix:
        log.warning("%s holds %s, despite its name. For %s, pass --to %s.", out, written.name, *[named.name] * 2)


def pieces(format: Format, documents: Iterable[Document], output: Output) -> Iterator[str]:
    if format.write:
        yield from format.write(documents, output)
    elif format.lines:
        for document in documents:
            yield format.lines(document, output)


def _write_file(path: Path, texts: Iterable[str], force: bool) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give --out the name of a file.")
    if path.exists() and not path.is_file():  # A pipe or a device must be written to, not replaced.
        with writing(path), path.open("w", encoding="utf-8", newline="") as stream:
            stream.writelines(texts)
        return
    refuse_overwrite(path, force)
    opener = gzip.open if path.suffix == ".gz" else open
    with staged(path) as scratch, opener(scratch, "wt", encoding="utf-8", newline="") as stream:
        stream.writelines(texts)


def write_folder(folder: Path, files: Iterable[tuple[str, str]], force: bool) -> set[str]:
    """Write files, once all are ready, and return their names.

    Other files in the folder stay, also with `force`.
    """
    if folder.is_file():
        raise UsageError(f"{folder} is a file. Give --out the name of a folder.")

    def fill(scratch: Path) -> list[str]:
        scratch.mkdir()
        names = []
        for name, text in files:
            refuse_overwrite(folder / name, force)
            (scratch / name).write_text(text, encoding="utf-8", newline="")
            names.append(name)
        return list(dict.fromkeys(names))

    if not folder.is_dir():
        with staged(folder) as scratch:
            return set(fill(scratch))
    with locked(folder, folder / f"{PARTIAL}lock"), writing(folder):
        remove(scratch := folder / f"{PARTIAL}files")
        try:
            names = fill(scratch)
            # A kill must not leave old files mixed with new ones. The first, such as a training part, comes last.
            for name in names:
                (folder / name).unlink(missing_ok=True)
            for name in reversed(names):
                (scratch / name).replace(folder / name)
        finally:
            remove(scratch)
    return set(names)
