"""What readers, writers and checks have to say about a corpus."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, get_args

from lowres_ner.text import Source

log = logging.getLogger("lowres_ner")
Level = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault or remark. `kind` is a short name such as "illegal-tag". An error stops training."""

    level: Level
    kind: str
    message: str
    source: Source | None = None

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message

    @property
    def rank(self) -> tuple[int, str]:
        """The key that sorts the gravest first, and each kind together."""
        return get_args(Level).index(self.level), self.kind

    def as_dict(self) -> dict[str, object]:
        """The finding as `check --json` gives it."""
        file, line = (self.source.file, self.source.line) if self.source else (None, None)
        return {"level": self.level, "kind": self.kind, "file": file, "line": line, "message": self.message}


Report = Callable[[Finding], None]


@contextmanager
def logged(each: int | None = 5) -> Iterator[Report]:
    """Yield a report that logs the first `each` findings of a kind, and at the end how many there were."""
    counts: Counter[tuple[int, str]] = Counter()

    def report(finding: Finding) -> None:
        level = logging.INFO if finding.level == "note" else logging.WARNING
        counts[level, finding.kind] += 1
        if each is None or counts[level, finding.kind] <= each:
            log.log(level, "%s", finding)

    yield report
    for (level, kind), count in counts.items():
        if each is not None and count > each:
            log.log(level, '%s: %d in all. "lowres-ner check" lists them.', kind, count)
        elif level == logging.WARNING and count > 1:
            log.log(level, "%s: %d in all.", kind, count)


def quote(value: object, limit: int = 60) -> str:
    """A piece of a user's file, fit for a one-line message."""
    text = str(value)
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:limit])
    return f'"{shown}..."' if len(text) > limit else f'"{shown}"'
