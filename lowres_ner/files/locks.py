"""The one lock for every output, and the errors of a disk that is full or read-only."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from lowres_ner.errors import LowresNerError, UsageError, WriteError
from lowres_ner.files.paths import PARTIAL, StrPath, real_path, scratch_path

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _unwritable(where: StrPath, code: int | None) -> WriteError:
    fix = "Free some disk space and repeat the command" if code in _FULL else "Choose an --out that you may write to"
    reason = os.strerror(code or errno.EACCES)
    return WriteError(f"{str(where).replace(PARTIAL, '')}: could not be written ({reason}). {fix}.")


@contextmanager
def writing(where: StrPath) -> Iterator[None]:
    """Give a full disk one clear error, whichever library meets it."""
    try:
        yield
    except LowresNerError:
        raise
    except Exception as error:
        if any(part.startswith(PARTIAL) for part in Path(where).parts):
            raise  # Whoever made this scratch knows the name that the user gave.
        # tokenizers and safetensors have the number in their message alone.
        told = re.search(r"\(os error (\d+)\)", str(error))
        if (code := int(told[1]) if told else getattr(error, "errno", None)) in _FULL:
            raise _unwritable(where, code) from error
        raise


def make_folder(folder: Path, private: bool = False) -> None:
    """Make a folder and those above it. If `private`, only its owner may enter a folder that is new."""
    try:
        folder.mkdir(0o700 if private else 0o777, parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error.errno) from error


def lock_path(path: Path) -> Path:
    """The lock file of an output: beside it, or inside a folder that nothing can be put beside."""
    real = real_path(path)
    if real.is_dir() and (os.path.ismount(real) or not os.access(real.parent, os.W_OK)):
        return real / f"{PARTIAL}lock"
    return scratch_path(real, ".lock")


@contextmanager
def locked(path: Path, lock: Path | None = None, by: str = "command") -> Iterator[None]:
    """Be the only one who writes `path`, by whichever link it is named. A kill frees the lock."""
    from filelock import FileLock, Timeout

    lock = lock or lock_path(path)
    make_folder(lock.parent)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(lock, timeout=0, mode=0o600))
        except Timeout as error:
            raise UsageError(f"another {by} is writing {path}. Wait for it, or choose another --out.") from error
        except OSError as error:
            raise _unwritable(path, error.errno) from error
        try:
            yield
        finally:
            with suppress(OSError):  # Windows lets no open file be deleted. There the lock deletes its own.
                lock.unlink()
