"""Tagging together the short texts that wait at the same time."""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import lowres_ner
from lowres_ner.text import Document


class Batcher:
    """Decoding costs nearly as much for one sentence as for a dozen. A lone text waits for nothing."""

    def __init__(self, tagger: "lowres_ner.Tagger") -> None:
        self._scorer, self._scoring = tagger.scorer, ThreadPoolExecutor()
        self._tagger = lowres_ner.Tagger(self._score_apart, tagger.manifest, language=tagger.language)
        self._waiting: deque[tuple[Document, Future[Document]]] = deque()
        # While one batch is decoded, the other keeps the cores busy.
        self._lanes = ThreadPoolExecutor(2)

    async def __call__(self, document: Document) -> Document:
        answer: Future[Document] = Future()
        self._waiting.append((document, answer))
        self._lanes.submit(self._tag_waiting)
        return await asyncio.wrap_future(answer)

    def _score_apart(self, passages: Sequence[Sequence[str]]) -> list[Any]:
        """Padding changes a score's last digits, and no answer may depend on other people's requests."""
        return list(self._scoring.map(lambda forms: self._scorer([forms])[0], passages))

    def _tag_waiting(self) -> None:
        batch = []
        with suppress(IndexError):
            while True:
                document, answer = self._waiting.popleft()
                if answer.set_running_or_notify_cancel():
                    batch.append((document, answer))
        # If anything goes wrong, each text is tagged alone, so that an error reaches only the request that caused it.
        with suppress(Exception):
            for (_, answer), done in zip(batch, self._tagger.pipe(pair[0] for pair in batch), strict=True):
                answer.set_result(done)
        for document, answer in batch:
            try:
                if not answer.done():
                    answer.set_result(self._tagger(document))
            except Exception as error:
                answer.set_exception(error)
