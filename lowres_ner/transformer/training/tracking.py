"""Sending the training curve to Accelerate's trackers. None is used unless the recipe names it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lowres_ner import cluster
from lowres_ner.errors import UsageError, unknown

Track = Callable[[Mapping[str, float], int], None]
"""Takes named values and the step that they belong to."""
LOGS = "logs"


def no_tracking(values: Mapping[str, float], step: int) -> None:
    pass


def check_trackers(names: Sequence[str]) -> None:
    if not names:
        return
    from accelerate.tracking import LOGGER_TYPE_TO_CLASS, get_available_trackers

    for name in names:
        if name not in LOGGER_TYPE_TO_CLASS:
            raise unknown("tracker", name, LOGGER_TYPE_TO_CLASS)
        if name not in map(str, get_available_trackers()):
            raise UsageError(f"the tracker {name} is not installed. Run: pip install {name}")


@contextmanager
def tracking(names: Sequence[str], folder: Path, settings: Mapping[str, Any]) -> Iterator[Track]:
    """Trackers get `settings` and numbers, and never text or paths. Those that write files do so under `folder`."""
    if not names or cluster.rank():
        yield no_tracking
        return
    from accelerate.tracking import LOGGER_TYPE_TO_CLASS

    trackers = []
    for name in names:
        kind: Any = LOGGER_TYPE_TO_CLASS[name]
        trackers.append(
            tracker := kind("lowres-ner", folder / LOGS) if kind.requires_logging_directory else kind("lowres-ner")
        )
        tracker.start()
        tracker.store_init_configuration(dict(settings))

    def track(values: Mapping[str, float], step: int) -> None:
        for tracker in trackers:
            tracker.log(dict(values), step=step)

    try:
        yield track
    finally:
        for tracker in trackers:
            tracker.finish()
