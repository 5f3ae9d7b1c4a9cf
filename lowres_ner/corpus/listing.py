"""Listing the files to read in the folders that a user named."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import StrPath, is_private, refuse_half_written, walk

log = logging.getLogger("lowres_ner")
# A page may have been written anywhere, with no receipt. Those of 0.2.0 have only their style to know them by.
_OWN_PAGE = re.compile(
    rb'<meta name="generator" content="lowres-ner|color: #1c2128; background: #fff; max-width: 66rem'
)


def list_files(paths: Iterable[StrPath], on_error: Callable[[DataError], None] | None = None) -> list[Path]:
    """The files named, and those in the folders named, in sorted order.

    In a folder, hidden files and the product's own outputs are passed over. A private output is passed over even
    if it is named, since a shell's * names it. With `on_error`, a path that gives no file does not stop the others.
    """
    files: list[Path] = []
    outputs: list[Path] = []

    def fail(error: DataError) -> None:
        if on_error is None:
            raise error
        on_error(error)

    for path in map(Path, paths):
        try:
            for found in _files(path, outputs):
                if found.is_dir():
                    fail(DataError("this folder may not be read. Check its permissions.", found))
                else:
                    files.append(found)
        except DataError as error:
            fail(error)
        except OSError as error:
            fail(DataError(f"this cannot be read ({error.strerror}).", error.filename or path))
    if outputs and not files:
        fail(DataError("this is an output of lowres-ner, and there is nothing else to read.", outputs[0]))
    elif outputs:
        log.info("Passed over %d output(s) of lowres-ner, such as %s.", len(outputs), outputs[0])
    return files


def _files(path: Path, outputs: list[Path]) -> list[Path]:
    if not path.exists():
        raise DataError("there is no such file or folder. Check the path.", path)
    if is_private(path):
        outputs.append(path)
        return []
    if not path.is_dir():
        return [path]
    before = len(outputs)
    if not (found := list(_walk(path, outputs))) and len(outputs) == before:
        raise DataError("there is no file in this folder. Check the path.", path)
    return found


def _walk(folder: Path, outputs: list[Path]) -> Iterator[Path]:
    paths = list(walk(folder, outputs))
    for parent in {folder, *(path.parent for path in paths)}:
        refuse_half_written(parent)
    saved_tables = {path.parent for path in paths if path.suffix == ".arrow"}
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            yield path  # It could not be entered.
        elif not path.is_file():
            log.warning("%s: skipped: it is a link to a folder, or no ordinary file. Name it to read it.", path)
        elif _is_own_page(path) or _is_stdout(path):
            outputs.append(path)
        elif not _is_companion(path, saved_tables):
            yield path


def _is_companion(path: Path, saved_tables: set[Path]) -> bool:
    """Whether this file is only read along with another: stand-off labels, or what describes a saved data set."""
    if path.name in ("state.json", "dataset_info.json", "dataset_dict.json"):
        return any(path.parent in (folder, folder.parent) for folder in saved_tables)
    if path.name in ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf"):
        return any(path.parent.rglob("*.ann"))
    return path.suffix == ".ann" and path.with_suffix(".txt").is_file()


def _is_own_page(path: Path) -> bool:
    if path.suffix.lower() in (".html", ".htm"):
        with suppress(OSError), path.open("rb") as file:
            return _OWN_PAGE.search(file.read(4096)) is not None
    return False


def _is_stdout(path: Path) -> bool:
    """With `predict . > tagged.jsonl`, the shell has made the output before the folder is listed."""
    try:
        return os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError, AttributeError):
        return False
