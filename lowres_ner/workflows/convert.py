"""Writing a corpus in another format."""

from pathlib import Path
from typing import IO

from lowres_ner.corpus.reading import as_language, brat_files, read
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
        refuse_input(out, _inputs(Path(file)))
    with logged(each=None) as report:
        documents = read(file, format, language=language, report=report)
        names = find_schema(schema) if schema else known_types(language)
        write(documents, out, to, language=language, schema=names, force=force)


def _inputs(path: Path) -> list[Path]:
    """Each brat document is two files, whichever of them or of their folders is named."""
    if path.is_dir():
        labels = brat_files(path)
    else:
        labels = [path.with_suffix(".ann")] if path.with_suffix(".ann").is_file() else []
    return [path, *labels, *(file.with_suffix(".txt") for file in labels)]
