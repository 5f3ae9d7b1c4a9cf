"""Scoring a stream of passages a chunk at a time, so that memory stays flat and every core is busy."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain

from lowres_ner.encoding.windows import Scores
from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.plugin import Scorer
from lowres_ner.text import Document, Words

CHUNK_WORDS = 4_000
Item = Words | Document | DataError
"""A passage, the document that the passages before it came from, or the error in a document's place."""


@dataclass
class Chunk:
    items: list[Item] = field(default_factory=list)
    size: int = 0
    scores: Sequence[Scores] = ()

    @property
    def passages(self) -> list[Words]:
        return [item for item in self.items if isinstance(item, Words)]


def scored_chunks(items: Iterable[Item], scorer: Scorer) -> Iterator[Chunk]:
    """Score the next chunk while the caller decodes this one. What came before an error is not lost."""

    def score(chunk: Chunk) -> Chunk:
        if passages := chunk.passages:
            chunk.scores = scorer([words.forms for words in passages])
        return chunk

    chunks = _chunks(items)
    first = next(chunks)
    if first.size < CHUNK_WORDS:  # It is the only one, and a thread would only add delay.
        yield from map(score, chain([first], chunks))
        return
    with ThreadPoolExecutor(2) as pool:
        pending = pool.submit(score, first)
        try:
            for chunk in chunks:
                ready, pending = pending, pool.submit(score, chunk)
                yield ready.result()
        except LowresNerError:
            yield pending.result()
            raise
        yield pending.result()


def _chunks(items: Iterable[Item]) -> Iterator[Chunk]:
    """Yields at least one chunk. Before an error it yields all that came earlier."""
    chunk = Chunk()
    try:
        for item in items:
            chunk.items.append(item)
            chunk.size += len(item) if isinstance(item, Words) else 1
            if chunk.size >= CHUNK_WORDS:
                yield chunk
                chunk = Chunk()
    except LowresNerError:
        yield chunk
        raise
    yield chunk
