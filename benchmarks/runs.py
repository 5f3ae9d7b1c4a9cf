"""Add or replace finished runs' settings and scores, without their texts: python benchmarks/runs.py NAME=RUN ..."""

import json
import sys
from pathlib import Path

from recording import RESULTS, save

import lowres_ner
from lowres_ner.recipe import Recipe, flatten

DEFAULTS = flatten(Recipe().model_dump())


def summary(folder: Path) -> dict[str, object]:
    metrics = json.loads((folder / "metrics.json").read_text("utf-8"))
    recipe = flatten(lowres_ner.describe(folder).recipe)
    scores = {
        split: {key: metrics[split][key] for key in ("precision", "recall", "f1", "token_f1", "interval")}
        for split in ("valid", "test")
    }
    return {
        "data": metrics["data"]["name"],
        "records": metrics["data"]["records"],
        "settings": {key: value for key, value in recipe.items() if DEFAULTS.get(key) != value},
        **scores,
        **{key: metrics.get(key) for key in ("members", "baseline", "coverage", "history", "training", "tagging")},
        "size_bytes": metrics["size_bytes"],
    }


path = RESULTS / "runs.json"
earlier = json.loads(path.read_text("utf-8"))["runs"] if path.exists() else {}
given = {name: summary(Path(folder)) for name, folder in (run.split("=", 1) for run in sys.argv[1:])}
save("runs", {"runs": earlier | given})
