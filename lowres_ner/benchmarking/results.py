"""Writing a benchmark's tables into its folder."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from lowres_ner.errors import UsageError
from lowres_ner.files import RECEIPT, foreign_files, output_folder, record_output, refuse_overlap
from lowres_ner.report.benchmark import SUFFIXES, render_benchmark

CELLS = "cells"
_NAMES = [f"results.{suffix}" for suffix in SUFFIXES]


def check_results(out: Path, inputs: Iterable[object]) -> None:
    """Refuse, before any cell runs, a folder in which the tables would replace someone's file."""
    if out.is_file():
        raise UsageError(f"{out} is a file. Give --out the name of a folder.")
    read = list(inputs)
    for name in _NAMES:
        refuse_overlap(out / name, read)
    if not _predates_receipts(out) and (foreign := foreign_files(out, _NAMES)):
        raise UsageError(
            f"{out} holds {', '.join(foreign)}, which `benchmark` did not write or which has changed since. "
            "Move that away, or choose another --out."
        )


def write_results(out: Path, results: Mapping[str, Any]) -> None:
    """Replace the tables, in every format or in none."""
    texts = render_benchmark(results)
    if _predates_receipts(out) and foreign_files(out, _NAMES):
        record_output(out, _NAMES)
    with output_folder(out, force=True, beside=True) as scratch:
        for suffix, text in texts.items():
            (scratch / f"results.{suffix}").write_text(text, "utf-8", newline="")


def _predates_receipts(out: Path) -> bool:
    """Whether this is a benchmark's folder with no record of which files it wrote."""
    return (out / CELLS).is_dir() and not (out / RECEIPT).exists()
