"""`split`: dividing a corpus into training, validation and test files."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lowres_ner.corpus.grouping import origins_noted
from lowres_ner.corpus.locating import PARTS, Records
from lowres_ner.corpus.part_files import USUAL_RATIO, PartFiles
from lowres_ner.corpus.preflight import statistics
from lowres_ner.corpus.reading import as_language, read
from lowres_ner.corpus.writing import writable
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, Output
from lowres_ner.plugin.findings import logged


def split(
    file: Records,
    out: StrPath,
    *,
    ratio: Sequence[float] = USUAL_RATIO,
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
    chosen, language = writable(to), as_language(lang)
    if chosen.files:
        raise UsageError(f"{to} is a folder of files. Split to jsonl, then convert each part.")
    with logged(each=None) as report:
        documents = origins_noted(file, read(file, format, language=language, report=report, keep_source=False))
        files = PartFiles(documents, ratio, seed, chosen, Output(report, language))
        files.write(Path(out), file, force)
    return {name: statistics(part, language) for name, part in files.parts.items()}
