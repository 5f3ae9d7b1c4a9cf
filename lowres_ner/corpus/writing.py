"""Writing documents in any format, to a stream, a file or a folder."""

import gzip
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lowres_ner.corpus.reading import as_language
from lowres_ner.errors import UsageError
from lowres_ner.files import (
    StrPath,
    check_file,
    check_folder,
    foreign_files,
    output_file,
    output_folder,
    refuse_overlap,
)
from lowres_ner.plugin import Format, Language, Output, Schema, record, registry
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document

__all__ = ["check_output", "lines", "record", "refuse_input", "warn_if_misnamed", "writable", "write"]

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
    refuse_overlap(out, inputs)


def check_output(
    out: StrPath | IO[str] | None,
    format: str,
    inputs: Iterable[object] = (),
    models: Iterable[object] = (),
    *,
    force: bool = False,
) -> None:
    """Refuse now what `write` would refuse, before slow work begins."""
    is_folder = writable(format).files is not None
    if not isinstance(out, str | os.PathLike):
        if is_folder:
            raise UsageError(f"{format} is a folder of files. Name the folder with --out.")
    elif is_folder:
        check_folder(out, with_companions(inputs), models, force=force, beside=True)
    else:
        check_file(out, with_companions(inputs), models, force=force)


def with_companions(inputs: Iterable[object]) -> list[Path]:
    """The paths among these inputs. A text with stand-off labels is two files, whichever of them is named."""
    paths = [Path(named) for named in inputs if isinstance(named, str | os.PathLike)]
    labels = [path.with_suffix(".ann") for path in paths if path.suffix and path.with_suffix(".ann").is_file()]
    return [*paths, *labels, *(path.with_suffix(".txt") for path in labels)]


def write(
    documents: Iterable[Document],
    out: StrPath | IO[str] | None = None,
    format: str = "jsonl",
    *,
    language: Language | str | None = None,
    schema: Schema | None = None,
    force: bool = False,
    inputs: Iterable[object] = (),
    models: Iterable[object] = (),
) -> None:
    """Write documents in any format. Each span that the format cannot hold is logged.

    Args:
        documents: What to write.
        out: A path, a text stream, or None for stdout. A path gets the whole output or none of it, gzipped if
            its name ends in .gz.
        format: The name of the format.
        language: The language, for its word edges and its direction.
        schema: The names and colours of the types.
        force: Replace an earlier output.
        inputs: Files and folders that the output must not replace.
        models: Model folders that it must not enter.
    """
    chosen = writable(format)
    with logged(each=None) as report:
        output = Output(report, as_language(language), schema)
        if isinstance(out, str | os.PathLike):
            with open_output(Path(out), chosen, inputs, models, force) as scratch:
                fill(scratch, chosen, documents, output)
        else:
            check_output(out, format)
            (out or sys.stdout).writelines(pieces(chosen, documents, output))


@contextmanager
def open_output(
    out: Path, format: Format, inputs: Iterable[object], models: Iterable[object], force: bool
) -> Iterator[Path]:
    """The scratch file or folder of an output in this format."""
    if format.files:
        with output_folder(out, with_companions(inputs), models, force=force, beside=True) as scratch:
            yield scratch
        if others := foreign_files(out):
            log.warning("%d older file(s), such as %s, are still in %s.", len(others), others[0], out)
    else:
        with output_file(out, with_companions(inputs), models, force=force) as scratch:
            yield scratch
        warn_if_misnamed(out, format)


def fill(scratch: Path, format: Format, documents: Iterable[Document], output: Output) -> None:
    """Write documents into a scratch file or folder."""
    if format.files:
        for name, text in format.files(documents, output):
            (scratch / name).write_text(text, encoding="utf-8", newline="")
        return
    opener = gzip.open if scratch.suffix == ".gz" else open
    with opener(scratch, "wt", encoding="utf-8", newline="") as stream:
        stream.writelines(pieces(format, documents, output))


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
