"""The errors that users see: each says where, what was found, and what to do."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class LowresNerError(Exception):
    """A fault that the user can mend. The command line prints it without a traceback."""

    exit_code = 1


class DataError(LowresNerError):
    """A file, text or model folder cannot be used. `where` is a path or a `Source`."""

    def __init__(self, message: str, where: object = None) -> None:
        super().__init__(f"{where}: {message}" if where else message)


class UsageError(LowresNerError):
    """The call itself is wrong: an unknown name, key or combination of options."""

    exit_code = 2


class EncoderUnavailable(LowresNerError):
    """An encoder is not on this machine and cannot be downloaded."""


class WriteError(LowresNerError, OSError):
    """An output cannot be written: the disk is full, or the folder is read-only."""


def unknown(kind: str, name: str, known: Iterable[str], advice: str = "") -> UsageError:
    """The error for a name that is not among the known ones."""
    names = sorted(known)
    spellings = {known.lower(): known for known in names}
    close = get_close_matches(name.lower(), spellings, n=1)
    hint = f' Did you mean "{spellings[close[0]]}"?' if close else ""
    return UsageError(f'unknown {kind} "{name}".{hint} Known: {", ".join(names) or "none"}. {advice}'.rstrip())


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional extra, so that its absence gives the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LowresNerError(
            f'this needs the "{extra}" extra ({error.name} is missing). '
            f'In the lowres-ner folder, run: pip install ".[{extra}]"'
        ) from error
