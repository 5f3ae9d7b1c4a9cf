"""Redacting files, into a folder that may be shared or one result at a time."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lowres_ner.corpus.arguments import listed
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.redaction.inputs import list_inputs
from lowres_ner.redaction.lists import Lists, list_files, read_lists
from lowres_ner.redaction.placeholders import Redaction
from lowres_ner.redaction.redactor import Redactor
from lowres_ner.redaction.stored.folder import Options, check_folders, redact_into
from lowres_ner.redaction.stored.review import Review
from lowres_ner.redaction.streaming import redact_each
from lowres_ner.tagging.loading import Model, load
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document

__all__ = ["Redaction", "Redactor", "Review", "redact"]


def redact(
    model: Model | Sequence[Model],
    paths: StrPath | Document | Iterable[StrPath | Document] | None = None,
    *,
    out: StrPath | None = None,
    types: Sequence[str] | None = None,
    hide: Lists | None = None,
    keep: Lists | None = None,
    case: bool = False,
    format: str | None = None,
    lang: str | None = None,
    device: str | None = None,
    force: bool = False,
    each: Callable[[Redaction], None] | None = None,
) -> None:
    """Redact files, folders, documents or stdin. An input that fails raises a DataError once the others are done.

    Args:
        model: A model's folder, a Hub id or a loaded tagger, or several that propose together.
        paths: The inputs. With None, stdin is read.
        out: The folder to share. `OUT.private` holds the rest, and a later call adds to both.
        types: The types to hide in place of places. People stay hidden unless only some kinds of them are named.
        hide: Files of phrases that are always hidden, or a `Lexicon`.
        keep: Files of phrases that stay visible, or a `Lexicon`.
        case: The files of each folder share their names and placeholders.
        format: The inputs' format, if not the guess.
        lang: The language, for a model that was not trained here.
        device: Where an encoder runs, such as "cpu".
        force: Start a redaction in an `out` that holds other files. They stay.
        each: Is given the result for each page or record.
    """
    models = [model] if isinstance(model, Tagger | str | os.PathLike) else list(model)
    if out is None and each is None:
        raise UsageError("redact needs `out` or `each`. For a text in hand, call Redactor(tagger)(text).")
    hide, keep = (list_files(lists) or lists for lists in (hide, keep))
    lists = [*list_files(hide), *list_files(keep)]
    inputs = list_inputs(None if paths is None else listed(paths), lists)
    to_hide, to_keep = (None if own is None else read_lists(own) for own in (hide, keep))
    if out is not None:
        folders = [own.folder if isinstance(own, Tagger) else own for own in models]
        check_folders(Path(out), [*lists, *(item.path for item in inputs)], folders, force)
    taggers = [load(own, lang, device=device) for own in models]
    if out is not None:
        options = Options(None if types is None else listed(types), to_hide, to_keep, case, format)
        redact_into(Path(out), taggers, inputs, options, each)
    elif each:
        redactor = Redactor(taggers, types, hide=to_hide, keep=to_keep)
        logging.getLogger("lowres_ner").info("%s", redactor.summary())
        redact_each(redactor, inputs, format, case, each)
