"""Add or replace finished runs' settings and scores, without their texts: python benchmarks/runs.py NAME=RUN ..."""

import json
import sys
from pathlib import Path

from recording import RESULTS, save

from lowres_ner.recipe import Recipe, flatten

DEFAULTS = flatten(Recipe().model_dump())


def summary(folder: Path) -> dict[str, object]:
    metrics = json.loads((folder / "metrics.json").read_text("utf-8"))
    recipe = json.loads((folder / "model/lowres_ner.json").read_text("utf-8"))["recipe"]
    scores = {
        split: {key: metrics[split][key] for key in ("precision", "recall", "f1", "interval")}
        for split in ("valid", "test")
    }
    return {
        "data": metrics["data"]["name"],
        "records": metrics["data"]["records"],
        "settings": {key: value for key, value in flatten(recipe).items() if DEFAULTS.get(key) != value},
        **scores,
        **{key: metrics.get(key) for key in ("baseline", "coverage", "history")},
        "training": {key: value for key, value in metrics["training"].items() if "second" not in key},
        "tagging": {key: value for key, value in metrics["tagging"].items() if "second" not in key},
    }


earlier = json.loads((RESULTS / "runs.json").read_text("utf-8"))["runs"]
given = {name: summary(Path(folder)) for name, folder in (run.split("=", 1) for run in sys.argv[1:])}
save("runs", {"runs": earlier | given})
