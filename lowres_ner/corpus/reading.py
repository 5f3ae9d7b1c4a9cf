"""Reading a labelled corpus, in whichever format its shape shows."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import StrPath, is_hidden, refuse_half_written
from lowres_ner.plugin import Finding, InputFile, Language, Match, quote, registry
from lowres_ner.plugin.findings import Report, logged
from lowres_ner.text import Document, Source

Reader = Callable[[InputFile], Iterator[Document]]


def as_language(language: Language | str | None) -> Language | None:
    return registry.languages.find(language) if isinstance(language, str) else language


def named_reader(name: str) -> Reader:
    if reader := registry.formats.find(name).read:
        return reader
    raise UsageError(f'the format "{name}" can be written, but not read.')


def guess_reader(file: InputFile, at_least: Match) -> Reader | None:
    """The reader that fits the file best. Of two that fit alike, the one registered first."""
    best, reader = Match.NO, None
    for candidate in registry.formats.values():
        if candidate.match and candidate.read and (fit := candidate.match(file)) > best:
            best, reader = fit, candidate.read
    return reader if best >= at_least else None


def within_limit(document: Document) -> Document:
    InputFile.check_size(document.source, len(document.text), len(document.tokens or ()))
    return document


def brat_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.[aA][nN][nN]") if not is_hidden(path))


def read(
    path: StrPath,
    format: str | None = None,
    *,
    language: Language | str | None = None,
    report: Report | None = None,
    keep_going: bool = False,
    keep_source: bool = True,
) -> Iterator[Document]:
    """The documents of a labelled corpus file, or of a brat folder, one at a time.

    What is skipped or left out goes to `report`, or else to the log. With `keep_going`, so do bad records.
    Without `keep_source`, each document's source is its place in this file, even if it names an earlier one.
    """
    path, language = Path(path), as_language(language)
    reader = named_reader(format) if format else None
    count = 0
    with nullcontext(report) if report else logged() as tell:
        for part in _brat_folder(path, tell) or [path]:
            file = InputFile(part, tell, language, keep_going=keep_going, keep_source=keep_source)
            for document in (reader or _reader_of(file))(file):
                count += 1
                yield within_limit(document)
    if not count:
        raise DataError("there is no labelled record in it. Label some, or name another file.", path)


def _brat_folder(path: Path, report: Report) -> list[Path]:
    refuse_half_written(path if path.is_dir() else path.parent)
    if not (path.is_dir() and (found := brat_files(path))):
        return []
    for text in sorted(path.rglob("*.txt")):
        if not text.with_suffix(".ann").exists():
            report(Finding("warning", "record-skipped", "skipped: it has no .ann file.", Source(str(text))))
    return found


def _reader_of(file: InputFile) -> Reader:
    # brat makes an empty .ann file for a text without entities.
    if not file.head and not file.path.with_suffix(".ann").is_file():
        raise DataError("this file is empty. Name a file with labelled records.", file.name)
    if reader := guess_reader(file, Match.MAYBE):
        return reader
    names = ", ".join(sorted(name for name, known in registry.formats.items() if known.read))
    raise DataError(
        f"this starts with {quote(file.head_lines[0])}, which does not look like a labelled corpus. "
        f"If it is one, name its format with --format: {names}.",
        file.name,
    )
