"""`split`: dividing a corpus into training, validation and test files."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lowres_ner.corpus.checking import statistics
from lowres_ner.corpus.grouping import at_origin, origins_noted
from lowres_ner.corpus.locating import PARTS, Records
from lowres_ner.corpus.reading import as_language, read
from lowres_ner.corpus.splitting import divide
from lowres_ner.corpus.writing import fill, with_companions, writable
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, foreign_files, output_folder
from lowres_ner.plugin import Language, Output
from lowres_ner.plugin.findings import logged


def split(
    file: Records,
    out: StrPath,
    *,
    ratio: Sequence[float] = (8, 1, 1),
    seed: int = 0,
    to: str = "jsonl",
    format: str | None = None,
    lang: str | Language | None = None,
    force: bool = False,
) -> dict[str, dict[str, Any]]:
    """Write the train, valid and test files of a corpus, and return the counts of each.

    Args:
        file: The corpus: a file, a brat folder or documents.
        out: The folder for the files.
        ratio: The parts' relative sizes. A part with 0 is left out.
        seed: Picks the parts.
        to: The format to write.
        format: The corpus's format, if it is not to be told from its content.
        lang: The language, if its script is written without spaces.
        force: Replace an earlier split.
    """
    if len(ratio) != len(PARTS) or not (ratio[0] > 0 and min(ratio) >= 0 and math.isfinite(sum(ratio))):
        raise UsageError("the ratio needs three numbers, such as 8:1:1. Only the last two may be 0.")
    chosen, language, folder = writable(to), as_language(lang), Path(out)
    if chosen.files:
        raise UsageError(f"{to} is a folder of files. Split to jsonl, then convert each part.")
    inputs = with_companions([file])
    with output_folder(folder, inputs, force=force, beside=True) as scratch, logged(each=None) as report:
        # Such a file would be taken for one of these parts, and has records of the others in it.
        if rivals := foreign_files(folder, [path.name for path in folder.glob("*") if path.stem in PARTS]):
            raise UsageError(
                f"{folder / rivals[0]} would be taken for a part of this split. Remove it, or choose another --out."
            )
        documents = origins_noted(file, read(file, format, language=language, report=report, keep_source=False))
        parts = {name: part for name, part in zip(PARTS, divide(documents, ratio, seed), strict=True) if part}
        for name, part in parts.items():
            fill(scratch / (name + chosen.suffix), chosen, map(at_origin, part), Output(report, language))
    return {name: statistics(part, language) for name, part in parts.items()}
