"""Record the rows of a finished grid in results/NAME.json: python benchmarks/grids.py NAME FOLDER

A row with vocab.mode=pieces also gets the paired test against its twin with vocab.mode=none.
"""

import json
import sys
from pathlib import Path

from recording import save

import lowres_ner

FIGURES = ("status", "f1", "token_f1", "valid_f1", "pieces_per_word", "training_seconds", "reference", "paired")


def predictions(folder: Path, row: dict) -> Path:
    return folder / "cells" / row["runs"][0]["folder"] / "test.predictions.jsonl"


def main(name: str, folder: Path) -> None:
    rows = {(row["corpus"], row["name"]): row for row in json.loads((folder / "results.json").read_bytes())["rows"]}
    records = []
    for (corpus, system), row in rows.items():
        records.append({"corpus": Path(corpus).name, "name": system, **{key: row[key] for key in FIGURES}})
        if system.endswith("vocab.mode=pieces") and row["status"] == "finished":
            twin = rows[corpus, system.replace("=pieces", "=none")]
            scores = lowres_ner.evaluate(
                Path(row["arguments"]["data"], "test.jsonl"),
                predictions=predictions(folder, row),
                against=predictions(folder, twin),
                lang=row["arguments"]["lang"],
            )
            records[-1]["against_unexpanded"] = scores["against"]
    save(name, {"rows": records})


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
