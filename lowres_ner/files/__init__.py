"""Files: the one guard and the one lock for every output, and writing that is whole or nothing."""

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
    "remove",
    "staged",
    "walk",
    "write_json",
    "write_text",
    "writing",
]
