"""Sentences that come a token a row, as in CoNLL and in tables."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import Any

from lowres_ner.files import digest
from lowres_ner.plugin import InputFile
from lowres_ner.text import Document
from lowres_ner_formats.tags import OUTSIDE, TagReader
from lowres_ner_formats.tokens import from_tokens

# A file's only record is taken for many sentences if it has more tokens than this.
LONGEST_SENTENCE = 100
# A full stop ends a sentence only as a token of its own, since it also ends abbreviations.
_ENDS_SENTENCE = re.compile(r"^[.…]+$|[!?؟۔。！？።।॥။។։།༎᠃᠉]$")
_CLOSES = re.compile(r"[.…!?؟。！？།༎)\]»”’」』]+")


@dataclass
class Sentence:
    """The rows of one sentence. If some were refused, `bad_lines` has them, and it is left out whole."""

    tokens: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    id: str | None = None
    text: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    bad_lines: list[int] = field(default_factory=list)
    starts_document: bool = False
    size: int = 0

    def add(self, file: InputFile, token: str, tag: str, line: int) -> None:
        self.tokens.append(token)
        self.tags.append(tag)
        self.lines.append(line)
        self.size += len(token) + 1
        # The limits are far above this, and asking for each token would double the time.
        if self.size > 100_000:
            file.check_size(file.at(self.lines[0]), self.size - len(self.tokens), len(self.tokens))


def tagged_documents(file: InputFile, reader: TagReader, sentences: Iterator[Sentence]) -> Iterator[Document]:
    """A document for each sentence that is whole. `meta["document"]` names the text that it is from."""
    first = list(islice(sentences, 2))
    if len(first) == 1 and len(first[0].tokens) > LONGEST_SENTENCE and not (first[0].id or first[0].text):
        first = _cut_at_sentence_ends(file, first[0])
    document = None
    for sentence in chain(first, sentences):
        if sentence.starts_document:
            # Its number would shift as the file grows, and the document would then move to another part of a split.
            document = sentence.meta.pop("newdoc id", None) or digest(sentence.tokens)[:12]
        if document:
            sentence.meta.setdefault("document", document)
        if not sentence.bad_lines:
            spans = reader.spans(sentence.tokens, sentence.tags, sentence.lines)
            yield from_tokens(
                file, sentence.lines[0], sentence.tokens, spans, text=sentence.text, id=sentence.id, meta=sentence.meta
            )
    reader.finish()


def _cut_at_sentence_ends(file: InputFile, whole: Sentence) -> list[Sentence]:
    """The sentences of a file that has no blank line between them. No entity is cut."""
    tokens, tags = whole.tokens, whole.tags
    cuts, ended = [], False
    for index, (token, tag) in enumerate(zip(tokens, tags, strict=True)):
        if ended and not (tag in OUTSIDE and _CLOSES.fullmatch(token)):
            cuts.append(index)
            ended = False
        ended = ended or (tag in OUTSIDE and bool(_ENDS_SENTENCE.search(token)))
    if cuts:
        result = f"they are cut at their closing punctuation, into {len(cuts) + 1:,} records"
    else:
        result = f"all {len(tokens):,} tokens are one record. Put a blank line after each sentence"
    file.say("no-blank-lines", f"no blank line parts the sentences, so {result}.", whole.lines[0])
    sentences = [
        Sentence(tokens[start:end], tags[start:end], whole.lines[start:end], meta=whole.meta)
        for start, end in pairwise([0, *cuts, len(tokens)])
    ]
    for line in whole.bad_lines:
        sentences[bisect_left(sentences, line, hi=len(cuts), key=lambda part: part.lines[-1])].bad_lines.append(line)
    return sentences
