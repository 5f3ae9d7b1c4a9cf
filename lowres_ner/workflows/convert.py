"""`convert`: writing a corpus in another format."""

from typing import IO

from lowres_ner.corpus.label_maps import LabelMapLike, parse_label_map, relabelled
from lowres_ner.corpus.locating import CorpusLike
from lowres_ner.corpus.reading import as_language, read
from lowres_ner.corpus.schemas import find_schema, known_types
from lowres_ner.corpus.transliterating import transliterated
from lowres_ner.corpus.writing import write
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language
from lowres_ner.plugin.findings import logged


def convert(
    file: CorpusLike,
    to: str | None = None,
    out: StrPath | IO[str] | None = None,
    *,
    format: str | None = None,
    lang: str | Language | None = None,
    schema: StrPath | None = None,
    label_map: LabelMapLike = None,
    script: str | None = None,
    force: bool = False,
) -> None:
    """Write a corpus in another format. Whatever is left out is logged.

    Args:
        file: The corpus: a file, a brat folder, a data set or documents.
        to: The format to write. By default, the one that the suffix of `out` names, or else JSONL.
        out: A path, a text stream, or None for stdout.
        format: The corpus's format, if it is not to be told from its content.
        lang: The language, for its word edges, its direction and its names of types.
        schema: The names and colours of the types.
        label_map: Types to rename, or with None to drop.
        script: The ISO 15924 code of a script to transliterate into. It needs `lang`.
        force: Replace an earlier output.
    """
    language = as_language(lang)
    with logged(each=None) as report:
        documents = relabelled(read(file, format, language=language, report=report), parse_label_map(label_map))
        if script:
            if not language:
                raise UsageError("--script needs --lang, since each language is transliterated in its own way.")
            documents = transliterated(documents, language, language.script(script).code)
        names = find_schema(schema) if schema else known_types(language)
        settings = [name for name in (schema, lang) if str(name).lower().endswith(".toml")]
        write(documents, out, to, language=language, schema=names, force=force, inputs=[file, *settings])
