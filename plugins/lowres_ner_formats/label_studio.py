"""Label Studio's tasks: its JSON and JSON-MIN exports, and files for it to import."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

from lowres_ner.plugin import Finding, Format, InputFile, Match, Output, quote, record
from lowres_ner.text import Document, Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats.records import BadRecord, Record, dumps, first_record, identity, read_records

# What Label Studio adds to a JSON-MIN row. It is about the annotator and not about the text.
_BOOKKEEPING = (
    "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement", "was_cancelled",
)  # fmt: skip


def _objects(value: object, what: str) -> list[Record]:
    if value and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise BadRecord(f"the {what} are {quote(value)}, not a list of objects. Export the tasks again.")
    return value if isinstance(value, list) else []


def _is_regions(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(v, dict) and {"start", "labels"} <= v.keys() for v in value)


def _spans(file: InputFile, line: int, regions: Iterable[Record]) -> list[Span]:
    spans = []
    for region in regions:
        start, end, labels = region.get("start"), region.get("end"), region.get("labels")
        if not labels:
            message = f"the region {quote(start)}-{quote(end)} is left out: it has no label."
            file.say("span-left-out", message, line)
        for label in labels if isinstance(labels, list) else filter(None, [labels]):
            spans.append(rules.make_span(start, end, label, text=region.get("text")))
    return spans


def _regions(results: list[Record]) -> list[Record]:
    """The stretches of text among an annotation's results. A note on a labelled one is no second stretch."""
    placed = [r for r in results if isinstance(r.get("value"), dict) and "start" in r["value"]]
    labelled = {str(result.get("id")) for result in placed if "labels" in result["value"]}
    return [r["value"] for r in placed if "labels" in r["value"] or str(r.get("id")) not in labelled]


def _text_key(data: Record, named: Iterable[object], spans: list[Span]) -> str:
    """The field that was labelled: the one that the results name, or else that the spans fit."""
    keys = [key for key, value in data.items() if isinstance(value, str) and key not in _BOOKKEEPING]
    names = {name for name in named if isinstance(name, str)}
    targets = [key for key in keys if key in names]
    if len(targets) > 1:
        raise BadRecord(f"both {quote(targets[0])} and {quote(targets[1])} are labelled. Export one at a time.")
    fitting = [key for key in keys if spans and all(data[key][s.start : s.end] == s.text for s in spans)]
    for found in (targets, fitting, [key for key in keys if key == "text"], keys):
        if len(found) == 1:
            return found[0]
    raise BadRecord(f'of the fields {quote(", ".join(data))}, none is plainly the text. Rename it to "text".')


def _annotations(file: InputFile, line: int, task: Record) -> list[list[Record]] | None:
    """The results of each finished annotation, a ground truth first. None if there is none."""
    given = _objects(task.get("annotations") or task.get("completions"), "annotations")
    finished = [a for a in given if not a.get("was_cancelled") and a.get("last_action") != "rejected"]
    if not finished:
        held = "only drafts or predictions" if task.get("drafts") or task.get("predictions") else "no annotation"
        why = "was cancelled or rejected" if given else f"has {held}"
        rules.unfinished(file, line, f"task {quote(task.get('id', '?'))} {why}")
        return None
    if len(finished) < len(given):
        file.say("several-annotators", "a cancelled or rejected annotation is passed over.", line, "note")
    finished.sort(key=lambda annotation: not annotation.get("ground_truth"))
    return [_objects(annotation.get("result"), "results") for annotation in finished]


class _Tasks:
    """Makes a document of each task, or of each row of JSON-MIN, which has one for every annotation."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._key: str | None = None
        self._seen: dict[tuple[str, str], list[Span]] = {}

    def document(self, task: Record, line: int) -> Document | None:
        file = self._file
        if not isinstance(task.get("data"), dict):
            return self._row(task, line)
        annotations = _annotations(file, line, task)
        if annotations is None and file.labelled:
            return None
        versions = [_spans(file, line, _regions(results)) for results in annotations or [[]]]
        named = [r.get("to_name") for results in annotations or [] for r in results if _regions([r])]
        fields = task["data"] | {"id": task.get("id", task["data"].get("id"))}
        if task["data"].get("id") not in (None, fields["id"]):
            fields["data_id"] = task["data"]["id"]
        if task.get("meta"):
            fields["meta"] = task["meta"]
        return self._build(fields, named, rules.one_annotator(file, line, versions), line)

    def _row(self, row: Record, line: int) -> Document | None:
        keys = [key for key, value in row.items() if _is_regions(value)]
        spans = _spans(self._file, line, (r for key in keys for r in _objects(row[key], "regions")))
        if row.get("was_cancelled") or not (keys or row.get("annotation_id") or row.get("annotator")):
            why = "was cancelled" if row.get("was_cancelled") else "has no annotation"
            if rules.unfinished(self._file, line, f"task {quote(row.get('id', '?'))} {why}"):
                return None
        dropped = {*keys, *_BOOKKEEPING}
        fields = {key: value for key, value in row.items() if key not in dropped}
        document = self._build(fields, [], spans, line)
        if "id" in row:
            first = self._seen.get(task := (str(row["id"]), document.text))
            if first is not None:
                rules.one_annotator(self._file, line, [first, list(document.entities)])
                return None
            self._seen[task] = list(document.entities)
        return document

    def _build(self, fields: Record, named: list[Any], spans: list[Span], line: int) -> Document:
        if (name := fields.pop("document_id", None)) is not None:
            fields["id"] = name
        # A task with no span does not show which field is the text, but an earlier one may have.
        if not spans and self._key:
            named = [self._key]
        self._key = key = _text_key({k: v for k, v in fields.items() if k not in ("id", "data_id")}, named, spans)
        entities: list[Span] = []
        with rules.if_wanted(self._file):
            entities = rules.in_either_unit(self._file, line, fields[key], spans)
        return Document(fields[key], entities, **identity(self._file, line, fields, [key]))


def match(file: InputFile) -> Match:
    task = first_record(file)
    if isinstance(task.get("data"), dict) and ("text" not in task or "annotations" in task):
        return Match.EXACT
    if "annotation_id" in task or any(map(_is_regions, task.values())):
        return Match.EXACT
    # The first rows of JSON-MIN may be tasks that nobody has opened.
    return Match.EXACT if task and '"annotation_id":' in file.head else Match.NO


def read(file: InputFile) -> Iterator[Document]:
    return read_records(file, _Tasks(file).document)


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


FORMAT = Format("label-studio", "Label Studio's JSON and JSON-MIN", ".json", match, read, write=write)
