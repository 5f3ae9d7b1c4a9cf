"""`predict`: tagging files, folders or stdin as a stream."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lowres_ner.corpus.cursors import DocumentSource
from lowres_ner.corpus.inputs import Inputs
from lowres_ner.corpus.sinks import Destination, ErrorLog, open_sink
from lowres_ner.corpus.writing import format_for
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language
from lowres_ner.tagging.loading import Model, load
from lowres_ner.tagging.streaming import tag_into


@dataclass(frozen=True)
class Predicted:
    """How many documents were tagged, and the message for each file or document that could not be."""

    documents: int
    errors: Sequence[str]


def predict(
    model: Model,
    files: Inputs | None = None,
    *,
    lang: str | Language | None = None,
    format: str | None = None,
    to: str | None = None,
    out: StrPath | None = None,
    device: str | None = None,
    force: bool = False,
) -> Predicted:
    """Tag texts and write them with their entities. What cannot be read is logged, and the rest is done.

    Args:
        model: A run, a model folder, a Hub id or a loaded tagger.
        files: Files, folders and documents, or None for stdin.
        lang: The language of the texts. Only a token classifier that was not trained here needs it.
        format: The files' format, if it is not to be told from their content.
        to: The format to write. By default, the one that the suffix of `out` names, or else JSONL.
        out: A path, or None for stdout. With a path, repeating the call continues a job that was killed.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
        force: Replace an earlier output, or an unfinished job on other input.
    """
    chosen, errors = format_for(out, to), ErrorLog()
    tagger = load(model, lang, device=device)
    source = DocumentSource.of(files, tagger.language, format, errors)
    destination = Destination(None if out is None else Path(out), chosen, tagger.language, tagger.schema, force)
    job = {"model": tagger.version, "input": source.identity(), "--format": format}
    sink = open_sink(destination, [*source.named, model], [tagger.folder], job, errors)
    show_progress = out is not None or not (source.is_stdin or sys.stdout.isatty())
    return Predicted(tag_into(tagger, source, sink, show_progress), list(errors.messages))
