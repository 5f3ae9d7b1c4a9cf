"""Progress on stderr: a bar on a terminal, an occasional line in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

log = logging.getLogger("lowres_ner")
SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(title: str, total: int | None = None, done: int = 0, show: bool = True) -> Iterator[Callable[[], None]]:
    """Yield a function to call after each step."""
    if not show or not log.isEnabledFor(logging.INFO):
        yield lambda: None
    elif sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = (title, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(title, total=total, completed=done)
            yield lambda: bar.advance(task)
    else:
        yield _line_logger(title, total, done)


def _line_logger(title: str, total: int | None, first: int) -> Callable[[], None]:
    started = last = time.monotonic()
    done = first

    def step() -> None:
        nonlocal done, last
        done += 1
        if (now := time.monotonic()) - last < SECONDS_BETWEEN_LINES:
            return
        last = now
        if total is None:
            log.info("%s: %d", title, done)
        else:
            left = timedelta(seconds=round((now - started) / (done - first) * (total - done)))
            log.info("%s: %d/%d, %s left", title, done, total, left)

    return step
