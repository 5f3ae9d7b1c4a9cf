"""Writing tasks for Label Studio to import."""

from collections.abc import Iterable, Iterator
from statistics import fmean

from lowres_ner.plugin import Finding, Output, record
from lowres_ner.text import Document, Span
from lowres_ner_formats.records import Record, dumps


def _results(spans: Iterable[Span]) -> list[Record]:
    return [
        {"id": f"e{number}", "from_name": "label", "to_name": "text", "type": "labels"}
        | {"value": {"start": span.start, "end": span.end, "text": span.text, "labels": [span.label]}}
        | ({} if span.score is None else {"score": float(span.score)})
        for number, span in enumerate(spans, 1)
    ]


def _task(document: Document, finished: bool) -> Record:
    # Label Studio numbers imported tasks anew, so the id and the source travel in the data.
    task: Record = {"id": document.id} if isinstance(document.id, int) else {}
    task["data"] = {"text": document.text, "document_id": document.id}
    if document.source:
        task["data"]["source"] = record(document)["source"]
    if document.meta:
        task["meta"] = dict(document.meta)
    sure = [span for span in document.entities if span.score is None]
    if sure or finished:
        task["annotations"] = [{"result": _results(sure)}]
    if scores := [span.score for span in document.entities if span.score is not None]:
        guessed = _results(span for span in document.entities if span.score is not None)
        task["predictions"] = [{"model_version": "lowres-ner", "score": fmean(scores), "result": guessed}]
    return task


def write(documents: Iterable[Document], output: Output) -> Iterator[str]:
    documents = list(documents)
    # Only among people's labels, with no model's beside them, does an empty record mean "no entities".
    finished = {span.score is None for document in documents for span in document.entities} == {True}
    if not finished and (empty := sum(not document.entities for document in documents)):
        message = f"{empty} record(s) with no entity are written as tasks that are still to be labelled."
        output.report(Finding("note", "open-tasks", message))
    yield "["
    for index, document in enumerate(documents):
        yield ("," if index else "") + "\n" + dumps(_task(document, finished))
    yield "\n]\n"
