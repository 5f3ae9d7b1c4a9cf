"""spaCy's binary training data: a DocBin in a .spacy file."""

import zlib
from collections.abc import Iterator
from typing import Any

from lowres_ner.errors import needs_extra
from lowres_ner.plugin import Format, InputFile, Match, quote
from lowres_ner.text import Document
from lowres_ner_formats import spans as rules
from lowres_ner_formats.binary import MAX_HELD, Unpacked, damaged
from lowres_ner_formats.records import BadRecord, build_each

# Where spaCy's span categoriser keeps its spans.
_DEFAULT_GROUP = "sc"
_BLOCK = 1024


def _within_limit(file: InputFile) -> bytes:
    unpacked, inflater, blocks = Unpacked(file, MAX_HELD), zlib.decompressobj(), []
    with file.open() as stream:
        while not inflater.eof and (block := stream.read(_BLOCK)):
            unpacked.add(len(inflater.decompress(block)))
            blocks.append(block)
    if not inflater.eof:
        raise EOFError("it is cut short")
    return b"".join(blocks)


def _docs(file: InputFile) -> Iterator[Any]:
    with damaged(file, "spaCy"):
        content = _within_limit(file)
        with needs_extra("spacy"):
            from spacy.tokens import DocBin
            from spacy.vocab import Vocab
        unpacked = Unpacked(file)
        for doc in DocBin().from_bytes(content).get_docs(Vocab()):
            # A DocBin stores each string once, so a small one can spell a huge text.
            unpacked.add(size := sum(map(len, doc)))
            file.check_size(file.at(None), size, len(doc))
            yield doc


def _document(file: InputFile, doc: Any, number: int) -> Document | None:
    group = file.options.get("spans")
    if group and group not in doc.spans:
        raise BadRecord(f"this Doc has no span group {quote(group)}, but {quote(', '.join(doc.spans))}.")
    if not (group or doc.ents) and _DEFAULT_GROUP in doc.spans:
        group = _DEFAULT_GROUP
    finished = group or doc.has_annotation("ENT_IOB", require_complete=True)
    if not finished and rules.unfinished(file, number, "some tokens of this Doc have no entity annotation"):
        return None
    text, found = doc.text, doc.spans[group] if group else doc.ents
    spans = []
    with rules.if_wanted(file):
        spans = rules.checked(text, [rules.make_span(s.start_char, s.end_char, s.label_) for s in found])
    tokens = [(token.idx, token.idx + len(token)) for token in doc if token.text.strip()]
    return Document(text, spans, source=file.at(number), tokens=tokens)


def read(file: InputFile) -> Iterator[Document]:
    with damaged(file, "spaCy"):
        yield from build_each(file, enumerate(_docs(file), 1), lambda doc, number: _document(file, doc, number))


def match(file: InputFile) -> Match:
    return Match.EXACT if file.suffix == ".spacy" else Match.NO


FORMAT = Format("spacy", "spaCy's DocBin, in a .spacy file", match=match, read=read, binary=True, options=("spans",))
