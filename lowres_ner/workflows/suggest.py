"""`suggest`: choosing the sentences most worth labelling next."""

import logging

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import Inputs, read_inputs
from lowres_ner.errors import DataError, UsageError
from lowres_ner.labelling.choosing import candidates, choose
from lowres_ner.labelling.sentences import new_sentences
from lowres_ner.plugin import Language
from lowres_ner.tagging.loading import Model, load
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def suggest(
    model: Model,
    inputs: Inputs = (),
    n: int = 100,
    *,
    lang: str | Language | None = None,
    format: str | None = None,
    device: str | None = None,
) -> list[Document]:
    """The `n` most useful sentences, pre-labelled, the best first.

    Repeats are left out, and so are the sentences of the model's training, validation and test records.

    Args:
        model: A run, a model folder, a Hub id or a loaded tagger.
        inputs: Files, folders and documents. With none, stdin is read.
        n: How many sentences to give.
        lang: The language of the texts. Only a token classifier that was not trained here needs it.
        format: The files' format, if it is not to be told from their content.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
    """
    if n < 1:
        raise UsageError(f"-n is {n}. Ask for at least one sentence.")
    tagger = load(model, lang, device=device)
    records = list(read_inputs(listed(inputs) or None, tagger.language, format=format))
    unreadable: list[Exception] = []
    pool = candidates(tagger, new_sentences(records, tagger), unreadable.append)
    if unreadable:
        log.warning("%d sentences were left out. The first: %s", len(unreadable), unreadable[0])
    if not pool:
        raise DataError("the inputs hold no sentence that is new to this model. Give it unlabelled text.")
    if len(pool) < n:
        log.warning("only %d sentences are new to this model, so there are fewer than %d.", len(pool), n)
    return list(choose(pool, n))
