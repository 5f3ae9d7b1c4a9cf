"""The CRF's validation F1 under several settings. Writes results/crf_settings.json.

It takes a few minutes, and needs the public corpora under LOWRES_NER_DATA.
"""

import os
import sys
import time
from pathlib import Path

from recording import save

from lowres_ner import Tagger, examples
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.schemas import resolve_schema
from lowres_ner.plugin import registry
from lowres_ner.scoring.scores import score
from lowres_ner.tagging.manifest import Manifest
from lowres_ner.text import tag_names
from lowres_ner_baselines.crf import CrfScorer, fit

CORPORA = {"bilegalnerd": "ug", "masakhaner-amh": "und"}
SETTINGS = [
    {"l1": 0.1, "l2": 0.1, "iterations": 60},
    {"l1": 0.1, "l2": 1.0, "iterations": 60},
    {"l1": 0.5, "l2": 1.0, "iterations": 60},
    {"l1": 0.02, "l2": 0.3, "iterations": 60},
]


def trials(name, code):
    language = registry.languages[code]
    splits = load_splits(language, Path(os.environ["LOWRES_NER_DATA"], name))
    script = language.main_script(document.text for document in splits.train)
    schema = resolve_schema(None, splits, language)
    manifest = Manifest(method="crf", language=code, script=script, normalization_version=0, label_schema=schema)
    training = examples(splits.train, language, script)
    for options in SETTINGS:
        started = time.process_time()
        arrays, _ = fit(training, tag_names(schema.labels), options, lambda: None)
        seconds = time.process_time() - started
        predicted = list(Tagger(CrfScorer(arrays), manifest).pipe(splits.valid, any_script=True))
        trial = {
            "data": name,
            **options,
            "valid_f1": round(score(splits.valid, predicted, language)["f1"], 4),
        }
        print(trial, f"{seconds:.0f} s of CPU", file=sys.stderr)
        yield trial


if __name__ == "__main__":
    results = [trial for name, code in CORPORA.items() for trial in trials(name, code)]
    save("crf_settings", {"trials": results})
