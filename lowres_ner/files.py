"""Writing files so that nothing half-written is taken for whole."""

import errno
import hashlib
import json
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError, LowresNerError, UsageError, WriteError

StrPath = str | os.PathLike[str]
PARTIAL = ".partial."
"""What the name of every scratch file and folder starts with."""
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def printable(path: StrPath) -> str:
    """A file's name need not be UTF-8, but whatever is written about it must be."""
    return str(path).encode(errors="backslashreplace").decode()


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def discard(path: Path) -> None:
    """Like `remove`, but a kill leaves all of a folder or none of it under its name."""
    remove(aside := _scratch(path))
    with suppress(FileNotFoundError):
        path.replace(aside)
    remove(aside)


def _scratch(path: Path, ending: str = "") -> Path:
    return path.with_name(PARTIAL + path.name + ending)


def contents(folder: Path) -> list[str]:
    """The names in a folder, if it is one, without the scratch that a killed command left."""
    return (
        sorted(path.name for path in folder.iterdir() if not path.name.startswith(PARTIAL)) if folder.is_dir() else []
    )


def refuse_overwrite(path: Path, force: bool, replaceable: str | None = None, beside: Collection[str] = ()) -> None:
    """Stop if `path` is a file or a folder with something in it, unless the user said --force.

    Where a whole folder will be replaced, `replaceable` names the file that shows it to be an earlier output, and
    `beside` the others that such an output has. Anything else, such as a trained model, is never replaced.
    """
    if not ((names := contents(path)) or path.is_file()):
        return
    if replaceable and replaceable not in names:
        raise UsageError(f"{path} holds something else, which would be lost. Choose a new or empty --out.")
    if beside and (others := [name for name in names if name not in (replaceable, *beside)]):
        raise UsageError(f"{path} holds {', '.join(others)}, which would be lost. Choose a new or empty --out.")
    if not force:
        raise UsageError(f"{path} already exists. Choose another --out, or pass --force to replace it.")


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
        # tokenizers and safetensors have the number in their message alone.
        told = re.search(r"\(os error (\d+)\)", str(error))
        if (code := int(told[1]) if told else getattr(error, "errno", None)) in _FULL:
            raise _unwritable(where, code) from error
        raise


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error.errno) from error


@contextmanager
def locked(path: Path, lock: Path | None = None, by: str = "command") -> Iterator[None]:
    """Be the only one who writes `path`. The lock file lies beside it unless named, and a kill frees it."""
    from filelock import FileLock, Timeout

    lock = lock or _scratch(path, ".lock")
    make_folder(lock.parent)
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(lock, timeout=0))
        except Timeout as error:
            raise UsageError(f"another {by} is writing {path}. Wait for it, or choose another --out.") from error
        except OSError as error:
            raise _unwritable(path, error.errno) from error
        try:
            yield
        finally:
            with suppress(OSError):  # Windows lets no open file be deleted. There the lock deletes its own.
                lock.unlink()


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a scratch path to build a file or folder at. It becomes `path` only if the block ends well."""
    if Path.cwd().is_relative_to(path.resolve()):
        raise UsageError(f"{path} is or holds the current folder, which cannot be replaced. Name a new --out.")
    scratch, old = _scratch(path), _scratch(path, ".old")
    with locked(path), writing(path):
        remove(scratch)
        remove(old)
        try:
            yield scratch
            if scratch.is_dir() and path.is_dir():
                path.replace(old)  # Deleting takes a while, and a kill would leave half of it under its name.
            scratch.replace(path)
            remove(old)
        finally:
            remove(scratch)


def write_text(path: Path, text: str) -> None:
    with staged(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")


def read_json(path: Path) -> Any:
    """Read a JSON file that this project wrote."""
    try:
        return json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise DataError(f"this is not whole JSON ({error}). Restore it from a copy.", path) from error


def digest_files(paths: Iterable[Path]) -> str:
    """A hash of the files' contents, whatever their names."""
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def digest(items: Iterable[object]) -> str:
    """A hash of JSON values, by which a later try knows that its input is the same."""
    total = hashlib.sha256()
    for item in items:
        total.update(json.dumps(item).encode())
    return total.hexdigest()


def is_hidden(path: Path) -> bool:
    """Whether a file manager would hide it. What Windows and Office hide by an attribute is told by its name."""
    return path.name.startswith((".", "~$")) or path.name.lower() in ("thumbs.db", "desktop.ini")
