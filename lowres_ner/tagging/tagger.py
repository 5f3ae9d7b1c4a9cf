"""The tagger: documents to words, words to scores, scores to entities."""

import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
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

    def forms(self) -> list[list[str]]:
        return [item.forms for item in self.items if isinstance(item, Words)]


class Tagger:
    """Call it with a text, or `pipe` many. It may be used from several threads at once."""

    def __init__(self, scorer: Scorer, manifest: Manifest, folder: Path | None = None) -> None:
        self.scorer, self.manifest, self.folder = scorer, manifest, folder
        self.language = registry.languages.find(manifest.language)
        self.script, self.schema, self.version = manifest.script, manifest.label_schema, manifest.version
        self.tags = tag_names(self.schema.labels)

    def __call__(self, text: str | Document) -> Document:
        (document,) = self.pipe([text])
        return document

    def pipe(
        self, texts: Iterable[str | Document], *, on_error: OnError | None = None, any_script: bool = False
    ) -> Iterator[Document]:
        """Tag texts or documents lazily and in order.

        One that the model cannot read raises a DataError, or is handed to `on_error` and left out. With
        `any_script`, as in scoring a corpus, text in a foreign script is read as it stands.
        """
        spans: list[Span] = []
        labels = self.schema.labels
        for item in self._scored(texts, on_error, any_script):
            if isinstance(item, Document):
                yield item.with_entities(spans)
                spans = []
            else:
                spans += decode(item[1], item[0], labels)

    def analyse(
        self, texts: Iterable[str | Document], *, on_error: OnError | None = None, any_script: bool = False
    ) -> Iterator[Analysis]:
        """Like `pipe`, with the words and their probabilities."""
        parts: list[tuple[Words, Scores]] = []
        for item in self._scored(texts, on_error, any_script):
            if not isinstance(item, Document):
                parts.append(item)
                continue
            spans = [span for words, scores in parts for span in decode(scores, words, self.schema.labels)]
            joined = Words(
                [form for words, _ in parts for form in words.forms],
                [at for words, _ in parts for at in words.starts],
                [at for words, _ in parts for at in words.ends],
            )
            scores = np.concatenate(
                [np.empty((0, len(self.tags)), np.float32), *(scores for _, scores in parts)]
            )
            yield Analysis(item.with_entities(spans), joined, softmax(scores))
            parts = []

    def accepts(self, document: Document, on_error: OnError) -> bool:
        """Whether the model can read this document. If not, `on_error` is told why."""
        try:
            self._source(document, any_script=False)
        except DataError as error:
            on_error(error)
            return False
        return True

    def _scored(
        self, texts: Iterable[str | Document], on_error: OnError | None, any_script: bool
    ) -> Iterator[tuple[Words, Scores] | Document]:
        if isinstance(texts, str):
            raise UsageError("pipe takes many texts. For one, call the tagger itself: tagger(text).")
        for chunk, scored in self._ahead(self._chunks(texts, on_error, any_script)):
            scores = iter(scored)
            for item in chunk.items:
                yield item if isinstance(item, Document) else (item, next(scores))

    def _score(self, chunk: _Chunk) -> tuple[_Chunk, Iterable[Scores]]:
        forms = chunk.forms()
        return chunk, self.scorer(forms) if forms else []

    def _ahead(self, chunks: Iterator[_Chunk]) -> Iterator[tuple[_Chunk, Iterable[Scores]]]:
        """Score one chunk while the caller decodes the last and splits the next."""
        first = next(chunks)
        if first.size < CHUNK_WORDS:  # It is the only one, and a thread would only add delay.
            yield from map(self._score, chain([first], chunks))
            return
        with ThreadPoolExecutor(1) as pool:
            pending: Future[tuple[_Chunk, Iterable[Scores]]] = pool.submit(self._score, first)
            try:
                for chunk in chunks:
                    ready, pending = pending, pool.submit(self._score, chunk)
                    yield ready.result()
            except LowresNerError:
                yield pending.result()  # What came before the fault is not lost.
                raise
            yield pending.result()

    def _chunks(
        self, texts: Iterable[str | Document], on_error: OnError | None, any_script: bool
    ) -> Iterator[_Chunk]:
        """Yields at least one chunk. Before an error it yields all that came earlier."""
        chunk = _Chunk()
        try:
            for item in self._items(texts, on_error, any_script):
                chunk.items.append(item)
                chunk.size += len(item) if isinstance(item, Words) else 1
                if chunk.size >= CHUNK_WORDS:
                    yield chunk
                    chunk = _Chunk()
        except LowresNerError:
            yield chunk
            raise
        yield chunk

    def _items(
        self, texts: Iterable[str | Document], on_error: OnError | None, any_script: bool
    ) -> Iterator[Words | Document]:
        for text in texts:
            if not isinstance(text, str | Document):
                raise UsageError(f"a tagger takes str or Document, not {type(text).__name__}.")
            document = Document(text) if isinstance(text, str) else text
            try:
                source = self._source(document, any_script)
            except DataError as error:
                if on_error is None:
                    raise
                on_error(error)
                continue
            yield from passages(document.text, self.language, self.script, source)
            yield document

    def _source(self, document: Document, any_script: bool) -> str | None:
        if half := _SURROGATE.search(document.text):
            raise DataError(
                f"character {half.start()} is a lone surrogate (U+{ord(half.group()):04X}), which is not text. "
                "Decode the text from its bytes again.",
                document.source,
            )
        if any_script:
            return readable_source(document.text, self.language, self.script)
        source = self.language.detect_script(document.text, prefer=self.script)
        if not self.language.can_read(source, self.script):
            raise DataError(
                f"this text is in the {source} script, which a model of {self.language.name} in {self.script} "
                "cannot read. Tag it with a model trained on that script.",
                document.source,
            )
        return source
