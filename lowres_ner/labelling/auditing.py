"""Ranking labelled records by how likely one of their labels is wrong."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lowres_ner.corpus.same_text import text_hash
from lowres_ner.errors import DataError
from lowres_ner.labelling.disagreements import Disagreement, scored_disagreements
from lowres_ner.plugin import Language, Schema
from lowres_ner.progress import progress
from lowres_ner.runs.quick import train_quickly
from lowres_ner.tagging.tagger import Analysis, Tagger
from lowres_ner.text import Document, Span

FOLDS = 3
Scored = list[tuple[float, Disagreement]]


def check_labels(records: Sequence[Document], schema: Schema) -> None:
    if not any(record.entities for record in records):
        raise DataError("these records have no labels to audit. Leave out --audit to choose some to label.")
    labels = schema.labels
    for record in records:
        if unknown := next((span.label for span in record.entities if span.label not in labels), None):
            raise DataError(
                f'the model does not know the type "{unknown}", only {", ".join(labels)}. Correct the '
                "label, or use a model that was trained with this corpus's types.",
                record.source,
            )


def was_trained_on(tagger: Tagger, records: Sequence[Document]) -> bool:
    """Whether these records are most of what the model learned from, mistakes included."""
    known = tagger.manifest.text_hashes
    if not known or len(records) < FOLDS:
        return False
    return 2 * len(known & {text_hash(tagger.language, tagger.script, r.text) for r in records}) > len(known)


def model_disagreements(records: Sequence[Document], tagger: Tagger) -> Scored:
    with progress("Auditing", len(records)) as step:

        def analyses() -> Iterator[tuple[int, Analysis, Tagger]]:
            for number, analysis in enumerate(tagger.analyse(records, any_script=True)):
                yield number, analysis, tagger
                step()

        return scored_disagreements(records, analyses())


def cross_validated_disagreements(
    records: Sequence[Document], language: Language, script: str, schema: Schema
) -> Scored:
    """Those of quick taggers, each of which judges the fold that it was not trained on."""

    def analyses() -> Iterator[tuple[int, Analysis, Tagger]]:
        for fold in range(FOLDS):
            others = [record for number, record in enumerate(records) if number % FOLDS != fold]
            tagger = train_quickly(others, language, script, schema)
            found = tagger.analyse(records[fold::FOLDS], any_script=True)
            for number, analysis in zip(range(fold, len(records), FOLDS), found, strict=True):
                yield number, analysis, tagger

    return scored_disagreements(records, analyses())


def worst_first(records: Sequence[Document], found: Scored) -> dict[int, dict[str, Any]]:
    """By the number of each record with a disagreement, a description of its strongest."""
    worst: dict[int, dict[str, Any]] = {}
    for score, disagreement in sorted(found, key=lambda pair: -pair[0]):
        if disagreement.record not in worst:
            text = records[disagreement.record].text
            worst[disagreement.record] = {
                "score": round(score, 2),
                "problem": disagreement.kind[0],
                "labelled": _shown(disagreement.labelled, text),
                "predicted": _shown(disagreement.predicted, text),
            }
    return worst


def _shown(spans: Iterable[Span], text: str) -> list[dict[str, object]]:
    return [{"start": s.start, "end": s.end, "label": s.label, "text": text[s.start : s.end]} for s in spans]
