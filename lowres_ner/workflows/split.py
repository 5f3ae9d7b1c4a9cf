"""Splitting a corpus into training, validation and test files."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lowres_ner.corpus.checking import statistics
from lowres_ner.corpus.reading import as_language, read
from lowres_ner.corpus.splitting import divide
from lowres_ner.corpus.writing import fill, writable
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, output_folder
from lowres_ner.plugin import Output
from lowres_ner.plugin.findings import logged

PARTS = ("train", "valid", "test")


def split(
    file: StrPath,
    out: StrPath,
    *,
    ratio: Sequence[float] = (8, 1, 1),
    seed: int = 0,
    to: str = "jsonl",
    format: str | None = None,
    lang: str | None = None,
    force: bool = False,
) -> dict[str, dict[str, Any]]:
    """Write train, valid and test files into the folder `out`, and return the counts of each."""
    if len(ratio) != len(PARTS) or not (ratio[0] > 0 and min(ratio) >= 0 and math.isfinite(sum(ratio))):
        raise UsageError("the ratio needs three numbers, such as 8:1:1. Only the last two may be 0.")
    chosen, language, folder = writable(to), as_language(lang), Path(out)
    if chosen.files:
        raise UsageError(f"{to} is a folder of files. Split to jsonl, then convert each part.")
    names = {part: part + chosen.suffix for part, share in zip(PARTS, ratio, strict=True) if share}
    # A part left from an earlier split would be taken for one of these, with records of the others in it.
    for path in folder.iterdir() if folder.is_dir() else ():
        if path.name not in names.values() and path.stem in PARTS:
            raise UsageError(f"{path} would be taken for a part of this split. Remove it, or choose another --out.")
    with output_folder(folder, [file], force=force, beside=True) as scratch, logged(each=None) as report:
        documents = list(read(file, format, language=language, report=report))
        parts = dict(zip(PARTS, divide(documents, ratio, seed), strict=True))
        for part, name in names.items():
            fill(scratch / name, chosen, parts[part], Output(report, language))
    return {part: statistics(parts[part]) for part in names}
