"""Ranking a labelled corpus's records by how likely a label is wrong."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import list_files
from lowres_ner.corpus.reading import read
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import StrPath
from lowres_ner.labelling.disagreements import Disagreement, scored_disagreements
from lowres_ner.labelling.opinions import FOLDS, cross_validated, was_trained_on
from lowres_ner.progress import progress
from lowres_ner.tagging.loading import load
from lowres_ner.tagging.tagger import Analysis, Tagger
from lowres_ner.text import Document, Span

log = logging.getLogger("lowres_ner")


def audit(
    model: StrPath | Tagger, inputs: StrPath | Iterable[StrPath | Document], n: int = 100, *, format: str | None = None
) -> list[Document]:
    """The `n` records likeliest to have a wrong label, the worst first, with their labels unchanged.

    Each one's `meta["audit"]` has its rank and says where the model disagrees.
    """
    given: list[StrPath | Document] = listed(inputs)
    if n < 1 or not given:
        raise UsageError("an audit needs the files of a labelled corpus, and -n of at least 1.")
    tagger = model if isinstance(model, Tagger) else load(model)
    records = [item for item in given if isinstance(item, Document)]
    for path in list_files(item for item in given if not isinstance(item, Document)):
        records += read(path, format, language=tagger.language)
    _check(records, tagger)
    with progress("Auditing", len(records)) as step:

        def analyses() -> Iterator[tuple[int, Analysis]]:
            for numbered in enumerate(tagger.analyse(records, any_script=True)):
                yield numbered
                step()

        found = scored_disagreements(records, analyses(), tagger)
    if was_trained_on(tagger, records):
        log.info("The model learned these records, mistakes too, so %d CRFs will give a second opinion.", FOLDS)
        found += scored_disagreements(records, cross_validated(tagger, records), tagger)
    worst: dict[int, tuple[float, Disagreement]] = {}
    for score, disagreement in sorted(found, key=lambda pair: -pair[0]):
        worst.setdefault(disagreement.record, (score, disagreement))
    ranked = []
    for rank, number in enumerate([*worst, *(i for i in range(len(records)) if i not in worst)][:n], 1):
        note = {"rank": rank, **(_describe(*worst[number], records[number].text) if number in worst else {})}
        ranked.append(replace(records[number], meta={**records[number].meta, "audit": note}))
    return ranked


def _check(records: Sequence[Document], tagger: Tagger) -> None:
    if not any(record.entities for record in records):
        raise DataError("these records have no labels to audit. Leave out --audit to choose some to label.")
    labels = tagger.schema.labels
    for record in records:
        if stranger := next((span.label for span in record.entities if span.label not in labels), None):
            raise DataError(
                f'the model does not know the type "{stranger}", only {", ".join(labels)}. Correct the '
                "label, or use a model that was trained with this corpus's types.",
                record.source,
            )


def _describe(score: float, disagreement: Disagreement, text: str) -> dict[str, object]:
    def shown(spans: Sequence[Span]) -> list[dict[str, object]]:
        return [{"start": s.start, "end": s.end, "label": s.label, "text": text[s.start : s.end]} for s in spans]

    return {
        "score": round(score, 2),
        "problem": disagreement.kind[0],
        "labelled": shown(disagreement.labelled),
        "predicted": shown(disagreement.predicted),
    }
