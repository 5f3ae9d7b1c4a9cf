"""Checking where a slow command will write before it starts."""

from collections.abc import Iterable
from pathlib import Path

from lowres_ner.corpus.writing import refuse_input, writable
from lowres_ner.errors import UsageError
from lowres_ner.files import refuse_overwrite


def check_output(out: Path | None, to: str, inputs: Iterable[Path], force: bool) -> None:
    is_folder = writable(to).files is not None
    if out is None:
        if is_folder:
            raise UsageError(f"{to} is a folder of files. Name the folder with --out.")
        return
    refuse_input(out, inputs)
    if out.is_file() if is_folder else out.is_dir():
        raise UsageError(f"{out} is in the way. Give --out the name of a {'folder' if is_folder else 'file'}.")
    refuse_overwrite(out, force)
