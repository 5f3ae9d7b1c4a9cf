"""The tagger: documents to words, words to scores, scores to entities."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np

from lowres_ner.encoding.decoding import decode, softmax
from lowres_ner.encoding.passages import passages
from lowres_ner.encoding.windows import Scores
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.plugin import Language, Scorer
from lowres_ner.tagging.chunks import Item, scored_chunks
from lowres_ner.tagging.ensemble import Ensemble
from lowres_ner.tagging.manifest import Manifest
from lowres_ner.text import Document, Span, Words, tag_names
from lowres_ner.text.letters import UnseenLetters

OnError = Callable[[LowresNerError], None]
Text = str | Document | Sequence[str]
"""A text, a document, or a list of tokens."""
Texts = Iterable[Text]
_Decoded = tuple[Words, Scores, list[Span]]
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Analysis:
    """A tagged document with its words and, for each word, the probability of each tag."""

    document: Document
    words: Words
    probabilities: Scores


class Tagger:
    """A loaded model. Call it with a text, or `pipe` many. Threads may share it, and it can be pickled.

    `language`, `script`, `schema` and `tags` describe it. Entities with a score of `threshold` or less are left out.
    """

    def __init__(
        self, scorer: Scorer, manifest: Manifest, folder: Path | None = None, language: Language | None = None
    ) -> None:
        self.scorer, self.manifest, self.folder = scorer, manifest, folder
        self.language = language or manifest.restore_language()
        self.script, self.schema, self.version = manifest.script, manifest.label_schema, manifest.version
        self.tags = tag_names(self.schema.labels)
        self.threshold = manifest.threshold
        self.reopen: Callable[[], Tagger] = partial(Tagger, scorer, manifest, folder)
        self._unseen_letters = UnseenLetters(manifest.letters)

    def __repr__(self) -> str:
        return f"<Tagger of {self.language.name} in {self.script}: {', '.join(self.schema.labels)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self.reopen, self.version, self.threshold)

    def __call__(self, text: Text) -> Document:
        """Tag one text, document or list of tokens. For tokens, the result's `tags` has a tag a token."""
        (document,) = self.pipe([text])
        return document

    @overload
    def pipe(
        self, texts: Texts, *, on_error: OnError | None = None, any_script: bool = False
    ) -> Iterator[Document]: ...

    @overload
    def pipe(
        self, texts: Texts, *, on_error: Literal["yield"], any_script: bool = False
    ) -> Iterator[Document | DataError]: ...

    def pipe(
        self, texts: Texts, *, on_error: OnError | Literal["yield"] | None = None, any_script: bool = False
    ) -> Iterator[Document | DataError]:
        """Tag many, lazily and in order.

        Args:
            texts: Texts, documents or lists of tokens.
            on_error: What becomes of a row that cannot be tagged. By default its DataError is raised. With "yield"
                the error takes the row's place, so results stay aligned. A function is given the error, and the row
                is left out.
            any_script: Read a text in a script that the model cannot read as it stands, as scoring does.
        """
        spans: list[Span] = []
        for item in self._decoded(texts, on_error, any_script):
            if isinstance(item, tuple):
                spans += item[2]
            else:
                yield item.with_entities(spans) if isinstance(item, Document) else item
                spans = []

    def analyse(self, texts: Texts, *, on_error: OnError | None = None, any_script: bool = False) -> Iterator[Analysis]:
        """Like `pipe`, with the words and their probabilities."""
        parts: list[_Decoded] = []
        for item in self._decoded(texts, on_error, any_script):
            if isinstance(item, tuple):
                parts.append(item)
            elif isinstance(item, Document):
                joined = Words(
                    [form for words, _, _ in parts for form in words.forms],
                    [at for words, _, _ in parts for at in words.starts],
                    [at for words, _, _ in parts for at in words.ends],
                )
                rows = np.concatenate([np.empty((0, len(self.tags)), np.float32), *(rows for _, rows, _ in parts)])
                yield Analysis(item.with_entities(span for _, _, spans in parts for span in spans), joined, rows)
                parts = []

    def cautious(self) -> "Tagger":
        """This tagger as redaction reads it: in an ensemble, no member can veto a name that another suspects."""
        if not isinstance(self.scorer, Ensemble):
            return self
        tagger = copy(self)
        tagger.scorer, tagger.reopen = replace(self.scorer, geometric=False), partial(_cautious, self.reopen)
        return tagger

    def accepts(self, document: Document, on_error: OnError) -> bool:
        """Whether the model can read this document. If not, `on_error` is told why."""
        try:
            self._source(document, any_script=False)
        except DataError as error:
            on_error(error)
            return False
        return True

    def _decoded(
        self, texts: Texts, on_error: OnError | Literal["yield"] | None, any_script: bool
    ) -> Iterator[_Decoded | Document | DataError]:
        if isinstance(texts, str | Document):
            raise UsageError("pipe takes many texts. For one, call the tagger itself: tagger(text).")
        if isinstance(on_error, str) and on_error != "yield":
            raise UsageError(f'on_error is "{on_error}". Give "yield" or a function.')
        refine = self.manifest.format_version > 1  # A stored model keeps the entities that it was scored on.
        for chunk in scored_chunks(self._items(texts, on_error, any_script), self.scorer):
            if parts := chunk.passages:
                probabilities = softmax(np.concatenate(chunk.scores))
                spans = iter(decode(probabilities, parts, self.schema.labels, self.threshold, refine))
            first = 0
            for item in chunk.items:
                if isinstance(item, Words):
                    yield item, probabilities[first : first + len(item)], next(spans)
                    first += len(item)
                else:
                    yield item

    def _items(self, texts: Texts, on_error: OnError | Literal["yield"] | None, any_script: bool) -> Iterator[Item]:
        for text in texts:
            try:
                document = _as_document(text)
                source = self._source(document, any_script)
            except DataError as error:
                if on_error is None:
                    raise
                if on_error == "yield":
                    yield error
                else:
                    on_error(error)
                continue
            for words in passages(document.text, self.language, self.script, source):
                self._unseen_letters.check(words.forms)
                yield words
            yield document

    def _source(self, document: Document, any_script: bool) -> str | None:
        if half := _SURROGATE.search(document.text):
            raise DataError(
                f"character {half.start()} is a lone surrogate (U+{ord(half.group()):04X}), which is not "
                "text. Decode the text from its bytes again.",
                document.source,
            )
        if any_script:
            return self.language.readable_source(document.text, self.script)
        source = self.language.detect_script(document.text, prefer=self.script)
        if not self.language.can_read(source, self.script):
            raise DataError(
                f"this text is in the {source} script, which this model ({self.language.name}, "
                f"{self.script}) cannot read. Tag it with a model trained on that script.",
                document.source,
            )
        if source not in (None, self.script):
            try:  # Transliteration may fail at any word, and that must be known before a part of the text is scored.
                deque(passages(document.text, self.language, self.script, source), maxlen=0)
            except DataError as error:
                raise DataError(str(error), document.source) from error
        return source


def _as_document(text: object) -> Document:
    if isinstance(text, Document):
        return text
    if isinstance(text, str):
        return Document(text)
    if isinstance(text, list | tuple | np.ndarray) and all(isinstance(token, str) for token in text):
        return Document.from_tokens(list(text))
    raise DataError(f"a tagger takes a str, a Document or a list of tokens, not {type(text).__name__}.")


def _cautious(reopen: Callable[[], Tagger]) -> Tagger:
    return reopen().cautious()


def _reopened(reopen: Callable[[], Tagger], version: str, threshold: float) -> Tagger:
    tagger = reopen()
    if tagger.version != version:
        raise DataError("this model has changed since its tagger was pickled. Load it again.", tagger.folder)
    tagger.threshold = threshold
    return tagger
