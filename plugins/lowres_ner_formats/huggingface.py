"""Hugging Face's layout: a JSON record with a list of tokens and a list of tags, by name or by number."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.plugin import Format, InputFile, Match, Output, quote, record
from lowres_ner.text import Document
from lowres_ner_formats.records import BadRecord, Record, dumps, first_record, identity, read_records
from lowres_ner_formats.spans import unfinished
from lowres_ner_formats.tags import TagReader
from lowres_ner_formats.tokens import from_tokens, to_tokens

_TOKENS = ("tokens", "words")
_TAGS = ("ner_tags", "tags", "ner", "labels", "ner_tag", "ner_labels")
_NAME_FILES = ("labels.txt", "label.json", "dataset_info.json")


def _key(fields: Record, keys: tuple[str, ...]) -> str | None:
    return next((key for key in keys if isinstance(fields.get(key), list)), None)


def _names_in(value: Any) -> dict[int, str]:
    """Tags by number, from a list, from a table of numbers by tag, or from a data set's description."""
    match value:
        case {"features": {"ner_tags": feature}} | {"features": {"tags": feature}}:
            return _names_in(feature)
        case {"feature": inner} | {"names": inner} | [dict() as inner]:
            return _names_in(inner)
        case list():
            return dict(enumerate(map(str, value)))
        case dict():
            return {number: name for name, number in value.items() if type(number) is int}
    return {}


class TaggedRecords:
    """Makes documents of one file's records of tokens and tags. `head` is the first records, as text."""

    def __init__(self, file: InputFile, head: str, options: Mapping[str, str] | None = None) -> None:
        self._file, self._options = file, file.options if options is None else options
        # The first record alone may have too few tags to show the scheme.
        self._reader = TagReader(file, re.findall(r"\b[BIESLUM]-[A-Za-z]\w+(?=['\" ,])", head))
        self.finish = self._reader.finish

    @cached_property
    def _names(self) -> dict[int, str]:
        if not self._file.path.exists():  # The rows are in memory.
            message = 'the tags are numbers, and nothing says what they stand for. Give them as names, such as "B-PER"'
            raise DataError(f"{message}, or cast their column to ClassLabel.", self._file.name)
        for name in _NAME_FILES:
            if (path := self._file.path.with_name(name)).is_file():
                text = replace(self._file, path=path).text()
                try:
                    return _names_in(re.findall(r"[^\s,]+", text) if path.suffix == ".txt" else json.loads(text))
                except (ValueError, RecursionError) as error:
                    raise DataError("this is not valid JSON. Correct it.", path) from error
        raise DataError(
            "the tags are numbers, and nothing says what they stand for. Put labels.txt beside this file, "
            "with a tag on each line from number 0 on (O, B-PER, ...), or the data set's dataset_info.json.",
            self._file.name,
        )

    def _key(self, fields: Record, option: str, usual: tuple[str, ...]) -> str | None:
        if (name := self._options.get(option)) and name not in fields:
            raise BadRecord(f"this record has no {quote(name)}, but {quote(', '.join(fields), 200)}.")
        return _key(fields, (name,) if name else usual)

    def _tag(self, tag: object) -> str:
        if isinstance(tag, str):
            return tag.strip()
        if type(tag) is not int or tag not in self._names:
            raise BadRecord(f"the tag {quote(tag)} has no name. Correct it, or add it to the list of tags.")
        return self._names[tag]

    def document(self, fields: Record, line: int) -> Document | None:
        file = self._file
        token_key, tag_key = self._key(fields, "token", _TOKENS), self._key(fields, "tag", _TAGS)
        if token_key is None or not all(isinstance(token, str) for token in fields[token_key]):
            raise BadRecord('this record has no "tokens", a list of strings. Add them.')
        if tag_key is None and unfinished(file, line, "this record has no tags"):
            return None
        tokens, spans = fields[token_key], []
        file.check_size(file.at(line), sum(map(len, tokens)), len(tokens))
        # Numbers need their names, which whoever wants only the texts should not be asked for.
        if tag_key and (file.labelled or all(isinstance(tag, str) for tag in fields[tag_key])):
            if len(fields[tag_key]) != len(tokens):
                raise BadRecord(f"{len(tokens)} tokens have {len(fields[tag_key])} tags. Give each one tag.")
            spans = self._reader.spans(tokens, list(map(self._tag, fields[tag_key])), [line] * len(tokens))
        text = fields["text"] if isinstance(fields.get("text"), str) else None
        own = identity(file, line, fields, (token_key, tag_key or "", "" if text is None else "text"))
        document = from_tokens(file, line, tokens, spans, text=text, id=own["id"], meta=own["meta"])
        return replace(document, source=own["source"])


def has_tokens(fields: Record) -> bool:
    """Whether a record is one of tokens and tags, and not one of a text and its spans."""
    token_key, tag_key = _key(fields, _TOKENS), _key(fields, _TAGS)
    if token_key is None or not all(isinstance(token, str) for token in fields[token_key]):
        return False
    tagged = tag_key and not any(isinstance(tag, list | dict) for tag in fields[tag_key])
    return bool(tagged) or "text" not in fields


def match(file: InputFile) -> Match:
    return Match.EXACT if has_tokens(first_record(file)) else Match.NO


def read(file: InputFile) -> Iterator[Document]:
    records = TaggedRecords(file, file.head)
    yield from read_records(file, records.document)
    records.finish()


def lines(document: Document, output: Output) -> str:
    tokens, tags = to_tokens(document, output)
    kept = {key: value for key, value in record(document).items() if key not in ("entities", "tokens")}
    return dumps({"id": document.id, "tokens": tokens, "ner_tags": tags} | kept) + "\n"


FORMAT = Format("huggingface", "JSONL with tokens and ner_tags", ".jsonl", match, read, lines, options=("token", "tag"))
