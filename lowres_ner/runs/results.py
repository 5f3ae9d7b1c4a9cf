"""The last stage of a run: scoring the trained model and writing the results."""

import logging
import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lowres_ner.corpus.reading import read
from lowres_ner.corpus.writing import write
from lowres_ner.files import read_json, write_json, write_text
from lowres_ner.plugin import registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.report.run import render_run
from lowres_ner.runs.folder import METRICS
from lowres_ner.runs.job import Job, above
from lowres_ner.scoring.analysis import analyse
from lowres_ner.tagging.card import write_card
from lowres_ner.tagging.loading import has_gpu
from lowres_ner.tagging.manifest import Precision, text_hash

log = logging.getLogger("lowres_ner")
FOLD_PREDICTIONS = "predictions.jsonl"
FOLD_THRESHOLD = "threshold.json"
BASELINE = "crf"
# The CRF's cost grows with words times tags. Up to this many it takes under a minute on one core.
QUICK_BASELINE = 3_000_000


def write_results(job: Job, work: Path, extra: dict[str, Any], folded: Sequence[tuple[Job, Path]]) -> None:
    folder, splits, language = work / "model", job.splits, job.language
    tagging: dict[str, Any] = {"backend": job.recipe.method, "note": ""}
    precision: Precision = "float32"
    if job.recipe.method == "transformer":
        from lowres_ner.transformer.onnx.int8 import add_int8
        from lowres_ner.workflows.vocab import coverage_of_model

        log.info("The model is saved. Preparing it for fast tagging.")
        precision, note = add_int8(job, folder) if job.recipe.export.int8 else (precision, "export.int8 is off")
        tagging = {"backend": "torch" if precision == "float32" or has_gpu() else f"onnx-{precision}", "note": note}
        extra = extra | {"coverage": coverage_of_model(job, folder)}
    scorer = job.method.load(folder)
    scored = {name: part for name, part in job.parts.items() if part and name != "train"}
    started = time.monotonic()
    predicted = {name: job.tag(scorer, part) for name, part in scored.items()}
    tagging["words_per_second"] = sum(map(job.count_words, scored.values())) / (time.monotonic() - started)
    if folded:  # The final model has trained on the validation records, so the folds choose for it.
        tagging["threshold"] = statistics.median(read_json(place / FOLD_THRESHOLD) for _, place in folded)
    else:
        tagging["threshold"] = job.best_threshold(predicted["valid"])[1]
    predicted = {name: above(tagged, tagging["threshold"]) for name, tagged in predicted.items()}
    scores = {name: analyse(part, predicted[name], language, splits.train) for name, part in scored.items()}
    baseline = _baseline(job)
    if folded:
        # Every record has now been trained on, so the validation score is that of the folds' predictions.
        found = [list(read(place / FOLD_PREDICTIONS, "jsonl")) for _, place in folded]
        f1 = [job.f1(fold.splits.test, own) for (fold, _), own in zip(folded, found, strict=True)]
        extra = extra | {"folds": {"f1": f1, "mean": statistics.mean(f1), "deviation": statistics.stdev(f1)}}
        scored["valid"] = [document for fold, _ in folded for document in fold.splits.test]
        predicted["valid"] = [document for own in found for document in own]
        scores["valid"] = analyse(scored["valid"], predicted["valid"], language)
        if baseline:
            baseline["valid_f1"] = statistics.mean(_baseline(fold)["test_f1"] for fold, _ in folded)
    manifest = job.manifest.sealed(folder).model_copy(
        update={
            "threshold": tagging["threshold"],
            "precision": precision,
            "scores": {
                name: {key: found[key] for key in ("precision", "recall", "f1")} for name, found in scores.items()
            },
            "text_hashes": frozenset(
                text_hash(language, job.script, doc.text) for doc in (*splits.train, *splits.valid)
            ).union(*(model.text_hashes for model in job.earlier)),
        }
    )
    manifest.save(folder)
    write_card(manifest, folder)
    metrics = {
        "language": language.code,
        "script": job.script,
        "encoder": job.recipe.encoder,
        "method": job.recipe.method,
        "recipe": job.recipe.model_dump(),
        "seed": job.recipe.seed,
        "data": {
            "name": splits.name,
            "terms": splits.terms,
            "starter": splits.starter,
            "records": {name: len(part) for name, part in job.parts.items()},
            "words": {name: job.count_words(part) for name, part in job.parts.items()},
        },
        "valid": scores["valid"],
        "test": scores.get("test"),
        **extra,
        "tagging": tagging,
        "size_bytes": sum(manifest.files.values()),
        **({"baseline": baseline} if baseline else {}),
    }
    shown = "test" if splits.test else "valid"
    write(predicted.get("test", []), work / "test.predictions.jsonl", force=True)
    write_text(work / "report.html", render_run(metrics, scored[shown], predicted[shown], language, job.schema))
    write_text(work / "recipe.toml", job.recipe.to_toml())
    write_json(work / METRICS, metrics)


def _baseline(job: Job) -> dict[str, Any]:
    cost = job.count_words(job.splits.train) * len(job.corpus.tags)
    if (
        not job.recipe.baseline
        or job.recipe.method == BASELINE
        or BASELINE not in registry.methods
        or cost > QUICK_BASELINE
    ):
        return {}
    log.info("Training a CRF to compare with.")
    rival = replace(job, recipe=resolve_recipe(BASELINE, {"seed": job.recipe.seed}))
    corpus = replace(rival.corpus, text=())
    with tempfile.TemporaryDirectory() as folder:
        rival.method.train(corpus, rival.recipe, Path(folder))
        scorer = rival.method.load(Path(folder))
    valid_f1, threshold = rival.validate(scorer)
    test = job.splits.test
    test_f1 = rival.f1(test, rival.tag(scorer, test, threshold)) if test else None
    return {"method": BASELINE, "valid_f1": valid_f1, "test_f1": test_f1}
