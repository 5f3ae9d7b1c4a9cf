"""Writing a corpus in another format."""

from pathlib import Path
from typing import IO

from lowres_ner.corpus.reading import as_language, read
from lowres_ner.corpus.schemas import find_schema, known_types
from lowres_ner.corpus.writing import refuse_input, write
from lowres_ner.files import StrPath
from lowres_ner.plugin.findings import logged


def convert(
    file: StrPath,
    to: str = "jsonl",
    out: StrPath | IO[str] | None = None,
    *,
    format: str | None = None,
    lang: str | None = None,
    schema: StrPath | None = None,
    force: bool = False,
) -> None:
    """Write `file` in the format `to`, to a path, a stream or stdout. Whatever is left out is logged."""
    language = as_language(lang)
    if isinstance(out, str | Path):
        refuse_input(out, [file, *(Path(file).with_suffix(s) for s in (".ann", ".txt") if _is_brat(file))])
    with logged(each=None) as report:
        documents = read(file, format, language=language, report=report)
        names = find_schema(schema) if schema else known_types(language)
        write(documents, out, to, language=language, schema=names, force=force)


def _is_brat(file: StrPath) -> bool:
    return Path(file).is_file() and Path(file).with_suffix(".ann").is_file()
