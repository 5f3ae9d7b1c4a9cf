"""spaCy's text inputs: word|POS|tag with a sentence a line, the JSON of version 2, and examples as pairs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from lowres_ner.plugin import Format, InputFile, Match, quote
from lowres_ner.text import Document
from lowres_ner_formats.huggingface import TaggedRecords
from lowres_ner_formats.jsonl import span_document
from lowres_ner_formats.records import BadRecord, Record, as_record, build_each, first_record, read_records
from lowres_ner_formats.tags import TagReader, looks_like_tag
from lowres_ner_formats.tokens import from_tokens


def _words(line: str) -> list[str]:
    return list(filter(None, line.replace("\t", " ").rstrip("\r\n").split(" ")))


def _tags(file: InputFile) -> list[str]:
    return [word.rpartition("|")[2] if "|" in word else "" for word in _words(" ".join(file.head_lines))]


def _match_iob(file: InputFile) -> Match:
    tags = _tags(file)
    return Match.EXACT if 2 * sum(map(looks_like_tag, tags)) > len(tags) else Match.NO


def _read_iob(file: InputFile) -> Iterator[Document]:
    reader = TagReader(file, filter(None, _tags(file)))
    for number, line in file.lines():
        file.check_size(file.at(number), tokens=line.count(" ") + line.count("\t"))
        if words := _words(line):
            # The fewest bars give the number of columns: a word may hold one too.
            columns = min(2, max(1, min(word.count("|") or 2 for word in words)))
            cells = [word.rsplit("|", columns) if "|" in word else [word, ""] for word in words]
            tokens, tags = [cell[0] for cell in cells], [cell[-1] for cell in cells]
            yield from_tokens(file, number, tokens, reader.spans(tokens, tags, [number] * len(tags)))
    reader.finish()


def _under(value: Any, key: str) -> list[Record]:
    if not (isinstance(items := value.get(key), list) and all(isinstance(item, dict) for item in items)):
        raise BadRecord(f"{quote(value)} has no list of {key}. Export the file again.")
    return items


def _read_json(file: InputFile) -> Iterator[Document]:
    records = TaggedRecords(file, file.head)

    def sentences(fields: Record, line: int) -> Iterator[Document | None]:
        for paragraph in _under(fields, "paragraphs"):
            for sentence in _under(paragraph, "sentences"):
                words = _under(sentence, "tokens")
                tags = [word.get("ner", "-") for word in words]  # spaCy's "-" is a tag that nobody gave.
                row = {"tokens": [word.get("orth") for word in words], "tags": None if "-" in tags else tags}
                yield records.document(row | {"document": fields.get("id")}, line)

    for documents in read_records(file, lambda fields, line: list(sentences(fields, line))):
        yield from (document for document in documents if document is not None)
    records.finish()


def _match_json(file: InputFile) -> Match:
    fields = first_record(file)
    return Match.EXACT if "paragraphs" in fields and "text" not in fields else Match.NO


def _match_annotator(file: InputFile) -> Match:
    return Match.EXACT if first_record(file).keys() == {"classes", "annotations"} else Match.NO


def _read_annotator(file: InputFile) -> Iterator[Document]:
    def pairs(fields: Record, line: int) -> list[tuple[int, Any]]:
        if not isinstance(examples := fields.get("annotations"), list):
            raise BadRecord('this has no list of "annotations". Export the file again.')
        # A null stands for a text that was skipped, and the tool does not keep that text.
        records = [as_record(example) for example in examples if example is not None]
        if odd := [record for record in records if not isinstance(record, dict)]:
            raise BadRecord(f'{quote(odd[0])} is not a pair. Write ["text", {{"entities": [[0, 4, "PER"]]}}].')
        return [(line, record) for record in records]

    for rows in read_records(file, pairs):
        yield from build_each(file, rows, partial(span_document, file))


FORMATS = [
    Format("spacy-annotator", "NER Annotator's examples for spaCy", match=_match_annotator, read=_read_annotator),
    Format("spacy-json", "The training JSON of spaCy 2", match=_match_json, read=_read_json),
    Format("spacy-iob", "A sentence a line, as word|POS|tag", match=_match_iob, read=_read_iob),
]
