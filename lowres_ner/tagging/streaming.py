"""Tagging from a source into a sink, in one process or in several."""

import select
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import chain, islice

from lowres_ner import cluster
from lowres_ner.corpus.cursors import DocumentSource, InputCursor, Positioned
from lowres_ner.corpus.sinks import Sink
from lowres_ner.errors import DataError, UsageError
from lowres_ner.progress import progress
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document

DOCUMENTS_PER_PROCESS = 256
_Results = Iterator[tuple[InputCursor, Document | DataError]]


def tag_into(tagger: Tagger, source: DocumentSource, sink: AbstractContextManager[Sink], show_progress: bool) -> int:
    """Tag the source, and return how many documents the sink got. Only the first process opens the sink."""
    if source.is_stdin and cluster.size() > 1:
        raise UsageError("several processes cannot share stdin. Name the files to tag.")
    with ExitStack() as stack:
        opened: list[Sink] = []

        def open_sink() -> InputCursor:
            opened.append(stack.enter_context(sink))
            return opened[0].start

        tagged = _tagged(tagger, source, cluster.on_first(open_sink), show_progress)
        count = opened[0].write(tagged) if opened else sum(1 for _ in tagged)
    # If another process left first with an error, the launcher would kill the writer.
    return cluster.gather(count)[0]


def _tagged(tagger: Tagger, source: DocumentSource, start: InputCursor, show_progress: bool) -> Iterator[Positioned]:
    documents = source.after(start)
    results = _shared(tagger, documents) if cluster.size() > 1 else _alone(tagger, documents, source.is_stdin)
    with progress("Documents tagged", show=show_progress) as advance:
        for cursor, result in results:
            if isinstance(result, DataError):
                source.on_error(result)
            else:
                advance()
                yield cursor, result


def _shared(tagger: Tagger, documents: Iterator[Positioned]) -> _Results:
    def work(share: Sequence[Document]) -> list[Document | DataError]:
        return list(tagger.pipe(share, on_error="yield"))

    while block := list(islice(documents, DOCUMENTS_PER_PROCESS * cluster.size())):
        results = cluster.shared_map(work, [document for _, document in block])
        yield from zip((cursor for cursor, _ in block), results, strict=True)


def _alone(tagger: Tagger, documents: Iterator[Positioned], live: bool) -> _Results:
    cursors: deque[InputCursor] = deque()

    def until_pause(first: Positioned) -> Iterator[Document]:
        """Whoever feeds stdin may be waiting for the answers so far."""
        for cursor, document in chain([first], documents):
            cursors.append(cursor)
            yield document
            if live and _stdin_has_paused():
                return

    for first in documents:
        for result in tagger.pipe(until_pause(first), on_error="yield"):
            yield cursors.popleft(), result
        sys.stdout.flush()


def _stdin_has_paused() -> bool:
    try:
        return not select.select([sys.stdin], [], [], 0.005)[0]
    except (OSError, ValueError):  # Windows cannot ask this of a pipe, and a stream in memory has no descriptor.
        return sys.stdin.isatty()
