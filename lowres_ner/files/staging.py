"""Building a file or folder under a scratch name, so that nothing half-written is taken for whole."""

import errno
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.files.locks import locked, make_folder, writing
from lowres_ner.files.paths import copy_permissions, move, real_path, remove, scratch_path, set_mode

_REPLACED = ".replaced"


@contextmanager
def scratch_folder(folder: Path) -> Iterator[Path]:
    """An empty folder that only its owner may enter, deleted afterwards."""
    remove(folder)
    make_folder(folder, private=True)
    try:
        yield folder
    finally:
        remove(folder)


def swap(new: Path, target: Path) -> None:
    """Put `new`, which lies in a scratch folder, in the place of `target`, and keep that one's permissions."""
    if target.exists():
        copy_permissions(target, new)
    if new.is_dir() and target.is_dir():
        try:
            move(target, new.with_name(_REPLACED))
            move(new, target)
        finally:
            restore(target)
        return
    try:
        move(new, target)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        shutil.copyfile(new, target)  # A file that is mounted by itself can only be written into.


def restore(target: Path) -> None:
    """Bring back a folder that was moved aside, if its replacement never arrived."""
    if (old := scratch_path(target) / _REPLACED).is_dir() and not target.exists():
        move(old, target)


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a scratch path to build a file or folder at. It becomes `path` only if the block ends well.

    This is for files inside an output. What the user names goes through `output_file` or `output_folder`.
    """
    target = real_path(path)
    with locked(path), writing(path):
        restore(target)
        with scratch_folder(scratch_path(target)) as folder:
            yield folder / target.name
            swap(folder / target.name, target)


@contextmanager
def staged_file(path: Path, private: bool = False) -> Iterator[Path]:
    """Like `staged` without the lock, and the file exists, with mode 600. If it is deleted, `path` stays as it is."""
    target = real_path(path)
    with writing(path), scratch_folder(scratch_path(target)) as folder:
        (scratch := folder / target.name).touch()
        usual_mode = scratch.stat().st_mode
        set_mode(scratch, 0o600)
        yield scratch
        if scratch.exists():
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            set_mode(scratch, 0o600 if private else usual_mode)
            swap(scratch, target)
            if private:
                set_mode(target, 0o600)


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    """Write a file whole or not at all. If `private`, its mode is 600."""
    with locked(path), staged_file(path, private) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, value: object, *, private: bool = False) -> None:
    """Like `write_text`, for a JSON value."""
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n", private=private)


def read_json(path: Path) -> Any:
    """Read a JSON file that this project wrote."""
    try:
        return json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise DataError(f"this is not whole JSON ({error}). Restore it from a copy.", path) from error
