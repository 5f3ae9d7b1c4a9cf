"""Writing documents in any format, to a stream, a file or a folder."""

import gzip
import io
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
)
from lowres_ner.plugin import Format, Language, Output, Schema, record, registry
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document

__all__ = ["check_output", "fill", "format_for", "lines", "open_output", "record", "writable", "write"]

log = logging.getLogger("lowres_ner")


def writable(format: str) -> Format:
    found = registry.formats.find(format)
    if not found.writable:
        names = (name for name, known in registry.formats.items() if known.writable)
        raise UsageError(f'the format "{format}" cannot be written. Choose from: {", ".join(sorted(names))}.')
    return found


def format_for(out: object, format: str | None) -> Format:
    """The format that was asked for, or else the one that the output's suffix names, or else JSONL."""
    named = _named_by_suffix(Path(out)) if isinstance(out, str | os.PathLike) else None
    return writable(format) if format else named or writable("jsonl")


def _named_by_suffix(out: Path) -> Format | None:
    suffix = Path(out.name.lower().removesuffix(".gz")).suffix
    named = registry.formats.get(suffix[1:])
    return named if named and named.writable and named.suffix == suffix else None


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


def check_output(
    out: StrPath | IO[str] | None,
    format: str | None,
    inputs: Iterable[object] = (),
    models: Iterable[object] = (),
    *,
    force: bool = False,
) -> None:
    """Refuse now what `write` would refuse, before slow work begins."""
    is_folder = format_for(out, format).files is not None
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
    format: str | None = None,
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
        format: The format's name. By default, the one that the suffix of `out` names, or else JSONL.
        language: The language, for its word edges and its direction.
        schema: The names and colours of the types.
        force: Replace an earlier output.
        inputs: Files and folders that the output must not replace.
        models: Model folders that it must not enter.
    """
    chosen = format_for(out, format)
    with logged(each=None) as report:
        output = Output(report, as_language(language), schema)
        if isinstance(out, str | os.PathLike):
            with open_output(Path(out), chosen, inputs, models, force) as scratch:
                fill(scratch, chosen, documents, output)
        else:
            check_output(out, format)
            _write_stream(out or sys.stdout, chosen, documents, output)


def _write_stream(stream: IO[str], format: Format, documents: Iterable[Document], output: Output) -> None:
    if not format.write_bytes:
        stream.writelines(piece.decode() for piece in format.encoded(documents, output))
    elif isinstance(stream, io.TextIOWrapper) and not stream.isatty():
        stream.flush()
        stream.buffer.writelines(format.encoded(documents, output))
    else:
        raise UsageError(f"{format.name} is not text. Name a file for it with --out.")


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
        _warn_if_misnamed(out, format)


def fill(scratch: Path, format: Format, documents: Iterable[Document], output: Output) -> None:
    """Write documents into a scratch file or folder."""
    if format.files:
        for name, text in format.files(documents, output):
            (scratch / name).write_text(text, encoding="utf-8", newline="")
        return
    with gzip.open(scratch, "wb") if scratch.suffix == ".gz" else scratch.open("wb") as stream:
        stream.writelines(format.encoded(documents, output))


def _warn_if_misnamed(out: Path, written: Format) -> None:
    if (named := _named_by_suffix(out)) and named.suffix != written.suffix:
        log.warning("%s holds %s, despite its name. For %s, pass --to %s.", out, written.name, named.name, named.name)
