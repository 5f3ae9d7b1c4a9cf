"""What the readers of binary formats share: a limit on what a file unpacks to, and one error for damage."""

from collections.abc import Iterator
from contextlib import contextmanager

from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.plugin import InputFile, quote

# For a format whose library holds all of a file, or all its strings, in memory.
MAX_HELD = 500_000_000


class Unpacked:
    """A count of the bytes that a file has unpacked to, which stops at the file's limit."""

    def __init__(self, file: InputFile, at_most: int | None = None) -> None:
        self._name, self._limit, self._size = file.name, min(file.max_unpacked, at_most or file.max_unpacked), 0

    def add(self, size: int) -> None:
        self._size += size
        if self._size > self._limit:
            raise DataError(f"this unpacks to over {self._limit:,} bytes. If that is right, split it.", self._name)


@contextmanager
def damaged(file: InputFile, kind: str) -> Iterator[None]:
    """Around a library's reading of a file. These libraries raise errors of any class for a damaged one."""
    try:
        yield
    except LowresNerError:
        raise
    except MemoryError as error:
        message = f"this {kind} file asks for more memory than there is. It is damaged, or has to be split."
        raise DataError(message, file.name) from error
    except Exception as error:
        cause = quote(str(error).strip().partition("\n")[0] or type(error).__name__, 120)
        raise DataError(f"this is not a whole {kind} file ({cause[1:-1]}). Get or save it again.", file.name) from error
