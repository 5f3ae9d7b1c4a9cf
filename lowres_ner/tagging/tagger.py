"""The tagger: documents to words, words to scores, scores to entities."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from lowres_ner.encoding.decoding import decode, softmax
from lowres_ner.encoding.examples import readable_source
from lowres_ner.encoding.passages import passages
from lowres_ner.encoding.windows import Scores
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.plugin import Scorer, registry
from lowres_ner.tagging.manifest import Manifest
from lowres_ner.text import Document, Span, Words, tag_names

OnError = Callable[[LowresNerError], None]
Texts = Iterable[str | Document]
# Words scored in one call: enough to keep every core busy, few enough to hold memory flat.
CHUNK_WORDS = 4_000
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Analysis:
    """A tagged document with its words and, for each word, the probability of each tag."""

    document: Document
    words: Words
    probabilities: Scores


@dataclass
class _Chunk:
    """Passages to score together. Each document's are followed by the document itself."""

    items: list[Words | Document] = field(default_factory=list)
    size: int = 0


_Scored = tuple[_Chunk, list[Words], Sequence[Scores]]


class Tagger:
    """Call it with a text, or `pipe` many. It may be used from several threads at once."""

    def __init__(self, scorer: Scorer, manifest: Manifest, folder: Path | None = None) -> None:
        self.scorer, self.manifest, self.folder = scorer, manifest, folder
        self.language = registry.languages.find(manifest.language)
        self.script, self.schema, self.version = manifest.script, manifest.label_schema, manifest.version
        self.tags = tag_names(self.schema.labels)
        self.threshold = manifest.threshold

    def __call__(self, text: str | Document) -> Document:
        (document,) = self.pipe([text])
        return document

    def pipe(self, texts: Texts, *, on_error: OnError | None = None, any_script: bool = False) -> Iterator[Document]:
        """Tag texts or documents lazily and in order.

        One in a script that the model cannot read raises a DataError, or is handed to `on_error` and left
        out. With `any_script`, as in scoring a corpus, it is read as it stands.
        """
        spans: list[Span] = []
        for item in self._decoded(texts, on_error, any_script):
            if isinstance(item, Document):
                yield item.with_entities(spans)
                spans = []
            else:
                spans += item[2]

    def analyse(self, texts: Texts, *, on_error: OnError | None = None, any_script: bool = False) -> Iterator[Analysis]:
        """Like `pipe`, with the words and their probabilities."""
        parts: list[tuple[Words, Scores, list[Span]]] = []
        for item in self._decoded(texts, on_error, any_script):
            if not isinstance(item, Document):
                parts.append(item)
                continue
            joined = Words(
                [form for words, _, _ in parts for form in words.forms],
                [at for words, _, _ in parts for at in words.starts],
                [at for words, _, _ in parts for at in words.ends],
            )
            rows = np.concatenate([np.empty((0, len(self.tags)), np.float32), *(rows for _, rows, _ in parts)])
            yield Analysis(item.with_entities(span for _, _, spans in parts for span in spans), joined, rows)
            parts = []

    def accepts(self, document: Document, on_error: OnError) -> bool:
        """Whether the model can read this document. If not, `on_error` is told why."""
        try:
            self._source(document, any_script=False)
        except DataError as error:
            on_error(error)
            return False
        return True

    def _decoded(
        self, texts: Texts, on_error: OnError | None, any_script: bool
    ) -> Iterator[tuple[Words, Scores, list[Span]] | Document]:
        if isinstance(texts, str):
            raise UsageError("pipe takes many texts. For one, call the tagger itself: tagger(text).")
        for chunk, parts, scores in self._ahead(self._chunks(self._items(texts, on_error, any_script))):
            if parts:
                probabilities = softmax(np.concatenate(scores))
                spans = iter(decode(probabilities, parts, self.schema.labels, self.threshold))
            first = 0
            for item in chunk.items:
                if isinstance(item, Document):
                    yield item
                else:
                    yield item, probabilities[first : first + len(item)], next(spans)
                    first += len(item)

    def _score(self, chunk: _Chunk) -> _Scored:
        parts = [item for item in chunk.items if isinstance(item, Words)]
        return chunk, parts, self.scorer([words.forms for words in parts]) if parts else []

    def _ahead(self, chunks: Iterator[_Chunk]) -> Iterator[_Scored]:
        """Score the next chunk while the caller decodes this one."""
        first = next(chunks)
        if first.size < CHUNK_WORDS:  # It is the only one, and a thread would only add delay.
            yield from map(self._score, chain([first], chunks))
            return
        with ThreadPoolExecutor(2) as pool:
            pending = pool.submit(self._score, first)
            try:
                for chunk in chunks:
                    ready, pending = pending, pool.submit(self._score, chunk)
                    yield ready.result()
            except LowresNerError:
                yield pending.result()  # What came before the fault is not lost.
                raise
            yield pending.result()

    def _chunks(self, items: Iterable[Words | Document]) -> Iterator[_Chunk]:
        """Yields at least one chunk. Before an error it yields all that came earlier."""
        chunk = _Chunk()
        try:
            for item in items:
                chunk.items.append(item)
                chunk.size += len(item) if isinstance(item, Words) else 1
                if chunk.size >= CHUNK_WORDS:
                    yield chunk
                    chunk = _Chunk()
        except LowresNerError:
            yield chunk
            raise
        yield chunk

    def _items(self, texts: Texts, on_error: OnError | None, any_script: bool) -> Iterator[Words | Document]:
        for text in texts:
            if not isinstance(text, str | Document):
                raise UsageError(f"a tagger takes str or Document, not {type(text).__name__}.")
            document = Document(text) if isinstance(text, str) else text
            if on_error and not self.accepts(document, on_error):
                continue
            yield from passages(document.text, self.language, self.script, self._source(document, any_script))
            yield document

    def _source(self, document: Document, any_script: bool) -> str | None:
        if half := _SURROGATE.search(document.text):
            raise DataError(
                f"character {half.start()} is a lone surrogate (U+{ord(half.group()):04X}), which is not "
                "text. Decode the text from its bytes again.",
                document.source,
            )
        if any_script:
            return readable_source(document.text, self.language, self.script)
        source = self.language.detect_script(document.text, prefer=self.script)
        if not self.language.can_read(source, self.script):
            raise DataError(
                f"this text is in the {source} script, which this model ({self.language.name}, "
                f"{self.script}) cannot read. Tag it with a model trained on that script.",
                document.source,
            )
        return source
