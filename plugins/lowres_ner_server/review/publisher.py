"""Rewriting the redacted files in the background, so that no decision waits for a PDF."""

import logging
import threading
from types import TracebackType
from typing import Self

import lowres_ner
from lowres_ner.errors import DataError, LowresNerError

log = logging.getLogger("lowres_ner")
# In seconds. Decisions come in runs, and each would make the same file out of date again.
QUIET = 0.5


class Publisher:
    """A thread that writes the missing files at the start, after decisions, and at the end of its `with` block.

    Attributes:
        failure: Why the last round stopped as a whole, if it did. A single file's problem is in its summary.
    """

    def __init__(self, review: "lowres_ner.Review") -> None:
        self.failure, self._problems = "", list[str]()
        self._review, self._asked, self._served = review, 0, 0
        self._wanted, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self.wake()
        return self

    def wake(self) -> None:
        self._asked += 1
        self._wanted.set()

    @property
    def busy(self) -> bool:
        return self._served < self._asked

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if not error and (missing := sum(not (one.published or one.problem) for one in self._review.documents())):
            log.info("Files left to write: %d. If you stop this with Ctrl+C, the next start writes them.", missing)
        self._closing.set()
        self.wake()
        if error:
            return
        self._thread.join()
        problems = [self.failure] if self.failure else self._problems
        for problem in problems:
            log.error("%s", problem)
        if problems:
            raise DataError("the decisions are saved, but the redacted folder is not up to date. See above.")

    def _work(self) -> None:
        last = False
        while not last:
            self._wanted.wait()
            while self._wanted.is_set() and not last:
                self._wanted.clear()
                last = self._closing.wait(QUIET)
            asked = self._asked
            try:
                self._problems, self.failure = self._review.publish(), ""
            except LowresNerError as error:
                self.failure = str(error)
            except Exception as error:  # Its message may quote a text.
                self.failure = f"writing the redacted files failed with {type(error).__name__}."
            self._served = asked
