"""Naming, listing, moving and deleting paths."""

import hashlib
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

StrPath = str | os.PathLike[str]
PARTIAL = ".partial."
"""What the name of every scratch file and folder starts with."""
_WINDOWS = sys.platform == "win32"
_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0)
_LONGEST_NAME = 200


def printable(path: StrPath) -> str:
    """A path as text that can be written in UTF-8, which a file's name need not be."""
    return str(path).encode(errors="backslashreplace").decode()


def real_path(path: StrPath) -> Path:
    """The absolute path with every link followed, also a link to something that does not exist yet."""
    return Path(os.path.realpath(path))


def is_hidden(path: Path) -> bool:
    """Whether a file manager would hide it. What Windows and Office hide by an attribute is told by its name."""
    return path.name.startswith((".", "~$")) or path.name.lower() in ("thumbs.db", "desktop.ini")


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device, which must be written to and never replaced."""
    if path.as_posix().startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/")):
        return True
    return path.exists() and not (path.is_file() or path.is_dir())


def scratch_path(path: Path, ending: str = "") -> Path:
    """The hidden name beside `path` under which it is built or locked."""
    name = os.fsencode(path.name)
    stem = hashlib.sha256(name).hexdigest() if len(name) > _LONGEST_NAME else path.name
    return path.parent / (PARTIAL + stem + ending)


def contents(folder: Path) -> list[str]:
    """The names in a folder, if it is one, without hidden files and the scratch that a killed command left."""
    return sorted(path.name for path in folder.iterdir() if not is_hidden(path)) if folder.is_dir() else []


def move(source: Path, target: Path) -> None:
    """`os.replace`, tried again on Windows, where a virus scanner or an indexer holds new files for a moment."""
    for pause in _RETRY_SECONDS if _WINDOWS else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def discard(path: Path) -> None:
    """Like `remove`, but a kill leaves all of a folder or none of it under its name."""
    remove(aside := scratch_path(path))
    with suppress(FileNotFoundError):
        move(path, aside)
    remove(aside)


def copy_permissions(old: Path, new: Path) -> None:
    """Give `new` the owner, mode and access list of the `old` that it replaces, as far as the system allows."""
    status = old.stat()
    if sys.platform != "win32":
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.chown(new, owner, status.st_gid)
    with suppress(OSError):  # FAT and some network drives have no modes.
        shutil.copystat(old, new)
        os.utime(new)


def set_mode(path: Path, mode: int) -> None:
    """`chmod`, on drives that have modes."""
    with suppress(OSError):
        path.chmod(mode)
