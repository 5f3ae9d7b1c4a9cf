"""GLiNER's training data: `tokenized_text`, and in `ner` each entity's first token, last token and type."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lowres_ner.plugin import Format, InputFile, Match, quote
from lowres_ner.text import Document
from lowres_ner_formats import spans as rules
from lowres_ner_formats.records import BadRecord, Record, first_record, identity, read_records
from lowres_ner_formats.tags import TokenSpan
from lowres_ner_formats.tokens import from_tokens

TOKENS = "tokenized_text"


def _token_span(item: object, tokens: int) -> TokenSpan:
    match item:
        case [first, last, label, *_]:
            span = rules.make_span(first, last, label)
            if 0 <= span.start <= span.end < tokens:
                return span.start, span.end, span.label
            raise BadRecord(
                f"the span {quote(item)} is out of range: its text has {tokens} tokens. Give its first and its "
                "last token, counted from 0."
            )
    raise BadRecord(f'{quote(item)} is not a span. Write [first token, last token, "PER"].')


def document(file: InputFile, fields: Record, line: int) -> Document | None:
    tokens, items = fields.get(TOKENS), fields.get("ner")
    if not (isinstance(tokens, list) and all(isinstance(token, str) for token in tokens)):
        raise BadRecord(f'this record has no "{TOKENS}", a list of strings. Add it.')
    if not isinstance(items, list) and rules.unfinished(file, line, 'this record has no list under "ner"'):
        return None
    file.check_size(file.at(line), sum(map(len, tokens)), len(tokens))
    spans: list[TokenSpan] = []
    with rules.if_wanted(file):
        spans = [_token_span(item, len(tokens)) for item in (items if isinstance(items, list) else ())]
    own = identity(file, line, fields, (TOKENS, "ner"))
    return replace(from_tokens(file, line, tokens, spans, id=own["id"], meta=own["meta"]), source=own["source"])


def match(file: InputFile) -> Match:
    return Match.EXACT if TOKENS in first_record(file) else Match.NO


def read(file: InputFile) -> Iterator[Document]:
    return read_records(file, partial(document, file))


FORMAT = Format("gliner", "GLiNER's tokenized_text and ner", match=match, read=read)
