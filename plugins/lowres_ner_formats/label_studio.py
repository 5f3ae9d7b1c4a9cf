"""Label Studio's exports: JSON, JSON-MIN, and the rows of its CSV."""

from collections.abc import Iterable, Iterator
from typing import Any

from lowres_ner.plugin import Format, InputFile, Match, quote
from lowres_ner.text import Document, Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats.label_studio_regions import LABEL_KEYS, is_in_html, is_paragraphs, text_and_spans
from lowres_ner_formats.label_studio_tasks import write
from lowres_ner_formats.records import BadRecord, Record, first_record, identity, read_records

# What Label Studio adds to a JSON-MIN row. It is about the annotator and not about the text.
_BOOKKEEPING = (
    "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement", "was_cancelled",
)  # fmt: skip


def _objects(value: object, what: str) -> list[Record]:
    if value and not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        raise BadRecord(f"the {what} are {quote(value)}, not a list of objects. Export the tasks again.")
    return value if isinstance(value, list) else []


def _is_labelled(value: Record) -> bool:
    return any(key in value for key in LABEL_KEYS)


def is_regions(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(v, dict) and "start" in v and _is_labelled(v) for v in value)


def _regions(results: list[Record]) -> list[Record]:
    """The stretches of text among an annotation's results. A note on a labelled one is no second stretch."""
    placed = [r for r in results if isinstance(r.get("value"), dict) and "start" in r["value"]]
    labelled = {str(result.get("id")) for result in placed if _is_labelled(result["value"])}
    return [r["value"] for r in placed if _is_labelled(r["value"]) or str(r.get("id")) not in labelled]


def _fits(field: object, region: Record) -> bool:
    start, end, text = region.get("start"), region.get("end"), region.get("text")
    if is_in_html(region):
        return isinstance(field, str) and "<" in field
    if "startOffset" in region or not isinstance(field, str):
        return "startOffset" in region and isinstance(field, list)
    return isinstance(start, int) and isinstance(end, int) and field[start:end] == text


def _text_key(data: Record, named: Iterable[object], regions: list[Record]) -> str:
    """The field that was labelled: the one that the results name, or else that the regions fit."""
    keys = [
        k for k, value in data.items() if (isinstance(value, str) or is_paragraphs(value)) and k not in _BOOKKEEPING
    ]
    names = {name for name in named if isinstance(name, str)}
    targets = [key for key in keys if key in names]
    if len(targets) > 1:
        raise BadRecord(f"both {quote(targets[0])} and {quote(targets[1])} are labelled. Export one at a time.")
    fitting = [key for key in keys if regions and all(_fits(data[key], region) for region in regions)]
    if not (targets or fitting) and (empty := min((names or {"text"}) & (data.keys() - set(keys)), default=None)):
        found = "null" if data[empty] is None else quote(data[empty])
        raise BadRecord(f"this task's {quote(empty)} is {found}, not a text. Give it its text, or remove the task.")
    if not keys:
        raise BadRecord("this task has no text. Give it its text, or remove the task.")
    for candidates in (targets, fitting, [key for key in keys if key == "text"], keys):
        if len(candidates) == 1:
            return candidates[0]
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


class Tasks:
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
        versions = [_regions(results) for results in annotations or [[]]]
        named = [r.get("to_name") for results in annotations or [] for r in results if _regions([r])]
        fields = task["data"] | {"id": task.get("id", task["data"].get("id"))}
        if task["data"].get("id") not in (None, fields["id"]):
            fields["data_id"] = task["data"]["id"]
        if task.get("meta"):
            fields["meta"] = task["meta"]
        return self._build(fields, named, versions, line)

    def _row(self, row: Record, line: int) -> Document | None:
        keys = [key for key, value in row.items() if is_regions(value)]
        regions = [region for key in keys for region in _objects(row[key], "regions")]
        if row.get("was_cancelled") or not (keys or row.get("annotation_id") or row.get("annotator")):
            why = "was cancelled" if row.get("was_cancelled") else "has no annotation"
            if rules.unfinished(self._file, line, f"task {quote(row.get('id', '?'))} {why}"):
                return None
        dropped = {*keys, *_BOOKKEEPING}
        fields = {key: value for key, value in row.items() if key not in dropped}
        document = self._build(fields, [], [regions], line)
        if "id" in row:
            first = self._seen.get(task := (str(row["id"]), document.text))
            if first is not None:
                rules.one_annotator(self._file, line, [first, list(document.entities)])
                return None
            self._seen[task] = list(document.entities)
        return document

    def _build(self, fields: Record, named: list[Any], versions: list[list[Record]], line: int) -> Document:
        """`versions` has the regions of each annotator."""
        if (name := fields.pop("document_id", None)) is not None:
            fields["id"] = name
        # A task with no region does not show which field is the text, but an earlier one may have.
        if not versions[0] and self._key:
            named = [self._key]
        data = {key: value for key, value in fields.items() if key not in ("id", "data_id")}
        self._key = key = _text_key(data, named, versions[0])
        readings = [text_and_spans(self._file, line, fields[key], regions) for regions in versions]
        spans = rules.one_annotator(self._file, line, [spans for _, spans in readings])
        return Document(readings[0][0], spans, **identity(self._file, line, fields, [key]))


def match(file: InputFile) -> Match:
    task = first_record(file)
    if isinstance(task.get("data"), dict) and ("text" not in task or "annotations" in task):
        return Match.EXACT
    if "annotation_id" in task or any(map(is_regions, task.values())):
        return Match.EXACT
    # The first rows of JSON-MIN may be tasks that nobody has opened.
    return Match.EXACT if task and '"annotation_id":' in file.head else Match.NO


def read(file: InputFile) -> Iterator[Document]:
    return read_records(file, Tasks(file).document)


FORMAT = Format("label-studio", "Label Studio's JSON and JSON-MIN", ".json", match, read, write=write)
