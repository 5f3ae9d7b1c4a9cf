"""The one guard for every output: what may be written, and what may be replaced."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from lowres_ner.errors import UsageError
from lowres_ner.files.paths import StrPath, is_stream, real_path
from lowres_ner.files.receipts import walk

MANIFEST = "lowres_ner.json"
"""The file that makes a folder a model."""


def existing_paths(given: Iterable[object]) -> list[Path]:
    """The paths among a call's arguments, which may also be names, documents or None."""
    paths = (Path(item) for item in given if isinstance(item, str | os.PathLike) and os.fspath(item))
    return [path for path in paths if os.path.exists(path)]  # noqa: PTH110 (Path.exists raises on a long name)


def _identity(path: Path) -> object:
    """The same for two names of one file: links, hard links, and spellings on a drive that ignores case."""
    try:
        status = path.stat()
    except OSError:
        return path
    return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)


def lies_in(path: Path, folder: Path) -> bool:
    """Whether `path` is `folder` or lies inside it, once links are followed."""
    real = real_path(path)
    return _identity(folder) in map(_identity, (real, *real.parents))


def refuse_overlap(out: StrPath, inputs: Iterable[object] = (), models: Iterable[object] = ()) -> None:
    """Stop, whatever --force says, if `out` is or holds an input or a model, or lies inside a model.

    A folder among the `inputs` stands for itself and the files in it, so a new output may be put there.
    """
    if is_stream(target := Path(out)):
        return
    read, loaded = existing_paths(inputs), existing_paths(models)
    around = [folder for folder in real_path(target).parents if os.path.isfile(folder / MANIFEST)]  # noqa: PTH113
    for model in (*loaded, *around):
        if lies_in(target, model):
            raise UsageError(f"{target} is or lies inside the model {model}. Choose another --out.")
    if not target.exists():
        return
    identity, is_folder = _identity(target), target.is_dir()
    for named in (*read, *loaded):
        for path in (named, *(walk(named, []) if named.is_dir() else ())):
            if lies_in(path, target) if is_folder else _identity(path) == identity:
                raise UsageError(f"{target} is or holds the input {path}. Choose another --out.")


def refuse_loss(folder: Path, foreign: Sequence[str]) -> None:
    """Stop, whatever --force says, if there are any `foreign_files` that an output would delete."""
    if foreign:
        listed = ", ".join(foreign[:5])
        if len(foreign) > 5:
            listed += f" and {len(foreign) - 5} more"
        raise UsageError(
            f"{folder} holds {listed}, which would be lost. --force replaces only what lowres-ner wrote and "
            "nobody has changed since. Move or delete that yourself, or choose another --out."
        )


def already_exists(path: Path) -> UsageError:
    return UsageError(f"{path} already exists. Choose another --out, or pass --force to replace it.")
