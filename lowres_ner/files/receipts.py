"""Receipts: a hidden file in a folder that lists what the product wrote there, with a hash of each file.

A receipt tells `--force` what it may delete, and keeps outputs from being read as inputs.
"""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

from lowres_ner.files.digests import digest_files
from lowres_ner.files.paths import PARTIAL, is_hidden
from lowres_ner.files.staging import write_text

RECEIPT = ".lowres-ner-output"
_LITTER = (RECEIPT, ".ds_store", "thumbs.db", "desktop.ini")
_SECONDS_TO_COPY = 10


@dataclass
class Receipt:
    """What the product wrote in one folder. Names are relative to it."""

    version: int = 1
    files: dict[str, str] = field(default_factory=dict)
    """The files of an output that is this folder."""
    single_files: dict[str, str] = field(default_factory=dict)
    """Files that were outputs by themselves, written into a folder of inputs."""
    whole: bool = False
    """The folder was made for the output, and held nothing else."""
    private: bool = False

    @classmethod
    def read(cls, folder: Path) -> "Receipt":
        """A folder's receipt. A missing or damaged one vouches for no file, so nothing gets deleted."""
        try:
            saved = json.loads((folder / RECEIPT).read_bytes())
            files, single_files = dict(saved["files"]), dict(saved["single_files"])
            return cls(saved["version"], files, single_files, saved["whole"], saved["private"])
        except OSError:
            return cls()
        except (ValueError, KeyError, TypeError):
            return cls(whole=True)

    def save(self, folder: Path) -> None:
        write_text(folder / RECEIPT, json.dumps(asdict(self), indent=1) + "\n", private=self.private)

    def vouches_for(self, folder: Path, name: str) -> bool:
        """Whether the product wrote this file, and it has not changed since."""
        path, known = folder / name, self.files.get(name) or self.single_files.get(name)
        return bool(known) and path.is_file() and not path.is_symlink() and digest_files([path]) == known


def file_names(folder: Path) -> Iterator[str]:
    """The relative name of each file and link under a folder, but for scratch and what file managers leave."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name) if folder.is_dir() else ():
        if entry.name.startswith(PARTIAL) or entry.name.lower() in _LITTER:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from (f"{entry.name}/{name}" for name in file_names(Path(entry)))
        else:
            yield entry.name


def _expanded(folder: Path, names: Iterable[str] | None) -> Iterator[str]:
    if names is None:
        yield from file_names(folder)
    for name in names or ():
        if (folder / name).is_dir() and not (folder / name).is_symlink():
            yield from (f"{name}/{inner}" for inner in file_names(folder / name))
        elif os.path.lexists(folder / name):
            yield name


def record_output(folder: Path, names: Iterable[str] | None = None, *, private: bool = False) -> None:
    """Mark a folder as an output, and note these files or sub-folders in it (by default all) as written just now.

    `output_folder` does this itself. It is for a folder that is filled over time, such as a run.
    """
    receipt = Receipt.read(folder)
    receipt.files |= {name: digest_files([folder / name]) for name in _expanded(folder, names)}
    receipt.whole, receipt.private = True, private or receipt.private
    receipt.save(folder)


def foreign_files(folder: Path, names: Iterable[str] | None = None) -> list[str]:
    """Of these files or sub-folders (by default all), the files that the product did not write or that have changed."""
    receipt = Receipt.read(folder)
    return [name for name in _expanded(folder, names) if not receipt.vouches_for(folder, name)]


def written_with(last: Path, names: Iterable[str]) -> list[str]:
    """Of these files beside `last`, those that are hardly newer than it. For an output that has no hash of them."""
    latest = last.stat().st_mtime + _SECONDS_TO_COPY
    return [name for name in names if (path := last.parent / name).is_file() and path.stat().st_mtime <= latest]


def is_output(folder: Path) -> bool:
    """Whether this folder was made by the product, to hold an output."""
    return Receipt.read(folder).whole


def is_private(path: Path) -> bool:
    """Whether this is, or lies directly in, an output that must not be shared."""
    folder = path if path.is_dir() else path.parent
    try:
        status = (folder / RECEIPT).stat()
    except OSError:
        return False
    return _is_private(folder, status.st_ino, status.st_mtime_ns)


@lru_cache(64)
def _is_private(folder: Path, *version: int) -> bool:
    """Asked for each file of a folder, whose receipt has a line for each."""
    return Receipt.read(folder).private


def walk(folder: Path, passed_over: list[Path], _outputs: frozenset[Path] | None = None) -> Iterator[Path]:
    """What a folder holds, in sorted order, without hidden files. A linked or closed folder is listed, not entered.

    The product's outputs go to `passed_over`. The folder itself is read even if it is one, since it was named.
    """
    receipt = Receipt.read(folder)
    outputs = frozenset() if _outputs is None else _outputs.union(folder / name for name in receipt.files)
    for path in sorted(folder.iterdir()):
        if is_hidden(path):
            continue
        if not path.is_dir() or path.is_symlink() or not os.access(path, os.R_OK | os.X_OK):
            single = path.name in receipt.single_files and receipt.vouches_for(folder, path.name)
            if single or path in outputs:
                passed_over.append(path)
            else:
                yield path
        elif is_output(path):
            passed_over.append(path)
        else:
            yield from walk(path, passed_over, outputs)
