"""`suggest --audit`: ranking a labelled corpus's records by how likely a label is wrong."""

import logging
from dataclasses import replace

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import Inputs, list_files
from lowres_ner.corpus.reading import read
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.labelling import auditing
from lowres_ner.plugin import Language
from lowres_ner.tagging.loading import Model, load
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def audit(
    model: Model,
    inputs: Inputs,
    n: int = 100,
    *,
    lang: str | Language | None = None,
    format: str | None = None,
    device: str | None = None,
) -> list[Document]:
    """The `n` records likeliest to have a wrong label, the worst first, with their labels unchanged.

    Each one's `meta["audit"]` has its rank and says where the model disagrees.

    Args:
        model: A run, a model folder, a Hub id or a loaded tagger.
        inputs: The files, folders or documents of a labelled corpus.
        n: How many records to give.
        lang: The language of the texts. Only a token classifier that was not trained here needs it.
        format: The files' format, if it is not to be told from their content.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
    """
    given: list[StrPath | Document] = listed(inputs)
    if n < 1 or not given:
        raise UsageError("an audit needs the files of a labelled corpus, and -n of at least 1.")
    tagger = load(model, lang, device=device)
    records = [item for item in given if isinstance(item, Document)]
    for path in list_files(item for item in given if not isinstance(item, Document)):
        records += read(path, format, language=tagger.language)
    auditing.check_labels(records, tagger.schema)
    found = auditing.model_disagreements(records, tagger)
    if auditing.was_trained_on(tagger, records):
        log.info("The model learned these records, mistakes too, so %d CRFs give a second opinion.", auditing.FOLDS)
        found += auditing.cross_validated_disagreements(records, tagger.language, tagger.script, tagger.schema)
    notes = auditing.worst_first(records, found)
    order = [*notes, *(number for number in range(len(records)) if number not in notes)]
    return [
        replace(records[number], meta={**records[number].meta, "audit": {"rank": rank, **notes.get(number, {})}})
        for rank, number in enumerate(order[:n], 1)
    ]
