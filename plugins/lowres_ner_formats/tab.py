"""The Text Anonymization Benchmark: judgments whose mentions also say whether they have to be masked."""

from collections.abc import Iterator
from functools import partial

from lowres_ner.plugin import Format, InputFile, Match, quote
from lowres_ner.text import Document, Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats.records import BadRecord, Record, first_record, identity, read_records

_KEPT = ("identifier_type", "entity_id", "confidential_status")


def _annotators(fields: Record) -> list[list[Record]]:
    """Each annotator's mentions. The benchmark has them by annotator, and copies of it have one list."""
    by_name = fields.get("annotations")
    if isinstance(by_name, dict):
        lists = [held.get("entity_mentions") if isinstance(held, dict) else held for held in by_name.values()]
    else:
        lists = [fields["entities"]] if "entities" in fields else []
    checked = []
    for mentions in lists:
        if not (isinstance(mentions, list) and all(isinstance(mention, dict) for mention in mentions)):
            raise BadRecord(f"the mentions are {quote(mentions)}, not a list of objects. Get the file again.")
        checked.append(mentions)
    return checked


def _span(mention: Record, label: str) -> Span:
    start, end = mention.get("start_offset"), mention.get("end_offset")
    if label not in mention:
        raise BadRecord(f"the mention at {quote(start)} has no {quote(label)}. Add it, or correct label=.")
    return rules.make_span(start, end, mention[label], text=mention.get("span_text"))


def _document(file: InputFile, fields: Record, line: int) -> Document | None:
    if not isinstance(text := fields.get("text"), str):
        raise BadRecord('this record has no string under "text". Add its text.')
    own = identity(file, line, {"id": fields.get("doc_id"), **fields}, ("text", "entities", "annotations", "doc_id"))
    spans: list[Span] = []
    with rules.if_wanted(file):
        if not (annotators := _annotators(fields)) and rules.unfinished(file, line, "this record has no mentions"):
            return None
        label = file.options.get("label", "entity_type")
        versions = [[_span(mention, label) for mention in mentions] for mentions in annotators or [[]]]
        spans = rules.checked(text, rules.one_annotator(file, line, versions))
        # They describe these labels, and would mislead beside a model's.
        if file.labelled:
            own["meta"]["mentions"] = [
                {"start": span.start, "end": span.end, "label": span.label} | {key: mention.get(key) for key in _KEPT}
                for span, mention in zip(spans, annotators[0], strict=True)
            ]
    return Document(text, spans, **own)


def match(file: InputFile) -> Match:

    match first_record(file):
        case {"entities": [{"entity_type": _, "start_offset": _}, *_]}:
            return Match.EXACT
        case {"annotations": dict(by_name)} if any(
            isinstance(a, dict) and "entity_mentions" in a for a in by_name.values()
        ):
            return Match.EXACT
    return Match.NO


def read(file: InputFile) -> Iterator[Document]:
    return read_records(file, partial(_document, file))


FORMAT = Format("tab", "The Text Anonymization Benchmark's JSON", match=match, read=read, options=("label",))
