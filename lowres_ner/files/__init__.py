"""Files: the one guard and the one lock for every output, and writing that is whole or nothing."""

from collections.abc import Collection
from pathlib import Path

from lowres_ner.errors import UsageError
from lowres_ner.files.digests import digest, digest_files
from lowres_ner.files.guard import MANIFEST, refuse_loss, refuse_overlap
from lowres_ner.files.locks import lock_path, locked, make_folder, writing
from lowres_ner.files.merging import refuse_half_written
from lowres_ner.files.outputs import check_file, check_folder, output_file, output_folder
from lowres_ner.files.paths import (
    PARTIAL,
    StrPath,
    contents,
    discard,
    is_hidden,
    is_stream,
    move,
    printable,
    real_path,
    remove,
)
from lowres_ner.files.receipts import RECEIPT, foreign_files, is_output, is_private, record_output, walk
from lowres_ner.files.staging import read_json, staged, write_json, write_text

__all__ = [
    "MANIFEST",
    "PARTIAL",
    "RECEIPT",
    "StrPath",
    "check_file",
    "check_folder",
    "contents",
    "digest",
    "digest_files",
    "discard",
    "foreign_files",
    "is_hidden",
    "is_output",
    "is_private",
    "is_stream",
    "lock_path",
    "locked",
    "make_folder",
    "move",
    "output_file",
    "output_folder",
    "printable",
    "read_json",
    "real_path",
    "record_output",
    "refuse_half_written",
    "refuse_loss",
    "refuse_overlap",
    "refuse_overwrite",
    "remove",
    "staged",
    "walk",
    "write_json",
    "write_text",
    "writing",
]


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
