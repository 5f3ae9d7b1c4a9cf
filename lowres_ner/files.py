"""Writing files so that nothing half-written is taken for whole."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError, UsageError

StrPath = str | os.PathLike[str]


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def refuse_overwrite(path: Path, force: bool, replaceable: str | None = None) -> None:
    """Stop if `path` is a file or a folder with something in it, unless the user said --force.

    Where a whole folder will be replaced, `replaceable` names the file that shows it to be an earlier output.
    """
    if not (path.is_file() or (path.is_dir() and any(path.iterdir()))):
        return
    if replaceable and not (path / replaceable).is_file():
        raise UsageError(f"{path} holds something else, which would be lost. Choose a new or empty --out.")
    if not force:
        raise UsageError(f"{path} already exists. Choose another --out, or pass --force to replace it.")


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """Yield a scratch path to build a file or folder at. It becomes `path` only if the block ends well."""
    if Path.cwd().is_relative_to(path.resolve()):
        raise UsageError(f"{path} is or holds the current folder, which cannot be replaced. Name a new --out.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial.{path.name}")
    remove(scratch)
    try:
        yield scratch
        if scratch.is_dir() and path.is_dir():
            remove(path)
        scratch.replace(path)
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


def digest(items: Iterable[object]) -> str:
    """A hash of JSON values, by which a later try knows that its input is the same."""
    total = hashlib.sha256()
    for item in items:
        total.update(json.dumps(item).encode())
    return total.hexdigest()
