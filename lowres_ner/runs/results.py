"""The last stage of a run: finishing and sealing the model, and writing its metrics and its report."""

import shutil
import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lowres_ner.corpus.same_text import count_words
from lowres_ner.corpus.writing import write
from lowres_ner.files import read_json, remove, write_json, write_text
from lowres_ner.plugin import FinishRecord
from lowres_ner.report.run import render_run
from lowres_ner.runs.assembling import Assembly, Candidate, candidates
from lowres_ner.runs.folder import METRICS, TRAINED
from lowres_ner.runs.job import Job
from lowres_ner.runs.provenance import describe_job
from lowres_ner.runs.scores import Folds, baseline, scores_alone
from lowres_ner.scoring.analysis import analyse
from lowres_ner.tagging.card import write_card
from lowres_ner.tagging.manifest import MEMBERS, Manifest, Member, Scores
from lowres_ner.text import Document

Tagged = dict[str, tuple[Sequence[Document], Sequence[Document]]]
"""For each scored part, its gold records and the model's predictions."""
_CARD_SCORES = ("precision", "recall", "f1", "token_f1")
_TIMED_RECORDS = 50


def write_results(job: Job, work: Path, folded: Sequence[tuple[Job, Path]]) -> None:
    folds = Folds(*zip(*folded, strict=True)) if folded else None
    remove(work / "model" / MEMBERS)  # A kill may have left them.
    finished = [_finish(candidate) for candidate in candidates(job, work)]
    assembly = Assembly(job, work, folds.weights(len(finished)) if folds else None)
    threshold = folds.threshold if folds else job.validator.validate(assembly.scorer)[1]
    tagged = _tag_parts(assembly, threshold, folds)
    # Which of a fold's entities are unseen differs from fold to fold.
    seen = {"valid": None if folds else job.splits.train, "test": job.splits.train}
    scores = {name: analyse(*pair, job.language, seen[name]) for name, pair in tagged.items()}
    alone = [scores_alone(assembly, number, folds) for number in range(len(finished) if job.members else 0)]
    manifest = _seal(assembly, finished, threshold, scores, alone)

    metrics: dict[str, Any] = _describe_run(job, work) | {
        "valid": scores.get("valid"),
        "test": scores.get("test"),
        **finished[0].metrics,
    }
    tagging = {"backend": job.recipe.method, "note": "", "threshold": threshold, "words_per_second": _speed(assembly)}
    metrics |= {"tagging": tagging | metrics.get("tagging", {}), "size_bytes": sum(manifest.files.values())}
    if members := list(map(_describe_member, assembly.candidates, assembly.weights, alone)):
        metrics["members"] = members
        metrics["training"]["seconds"] = sum(member["seconds"] for member in members)
    if rival := baseline(job, members, folds):
        metrics["baseline"] = rival
    if folds and job.folds:
        f1 = [job.validator.f1(fold.splits.test, own) for fold, own in zip(folds.jobs, folds.predictions, strict=True)]
        metrics["folds"] = {"f1": f1, "mean": statistics.mean(f1), "deviation": statistics.stdev(f1)}
    gold, predicted = tagged.get("test") or tagged.get("valid") or ([], [])
    write(predicted if "test" in tagged else [], work / "test.predictions.jsonl", force=True)
    write_text(work / "report.html", render_run(metrics, gold, predicted, job.language, job.schema))
    write_text(work / "recipe.toml", job.recipe.to_toml())
    write_json(work / METRICS, metrics)


def _finish(candidate: Candidate) -> FinishRecord:
    job = candidate.job
    return job.method.finish(job.corpus, job.recipe, candidate.folder) if job.method.finish else FinishRecord()


def _tag_parts(assembly: Assembly, threshold: float, folds: Folds | None) -> Tagged:
    job, tagged = assembly.job, Tagged()
    if folds:
        gold = [document for fold in folds.jobs for document in fold.splits.test]
        tagged["valid"] = gold, [document for own in folds.predictions for document in own]
    for name in ("valid", "test"):
        if (part := job.parts[name]) and name not in tagged:
            tagged[name] = part, job.validator.tag(assembly.scorer, part, threshold)
    return tagged


def _speed(assembly: Assembly) -> float:
    """Words a second on a sample, with no scores cached."""
    job = assembly.job
    if not (sample := (job.splits.valid or job.splits.test)[:_TIMED_RECORDS]):
        return 0.0
    scorer = assembly.joined([candidate.loaded for candidate in assembly.candidates])
    started = time.perf_counter()
    job.validator.tag(scorer, sample)
    return count_words(sample, job.language) / (time.perf_counter() - started)


def _seal(
    assembly: Assembly,
    finished: Sequence[FinishRecord],
    threshold: float,
    scores: dict[str, Any],
    alone: Sequence[Scores],
) -> Manifest:
    """Move the members that were kept into the model's folder, and write its manifest and its card."""
    folder, members, trainings = assembly.candidates[0].folder, [], []
    for candidate, weight, record in zip(assembly.candidates, assembly.weights, finished, strict=True):
        if weight:
            trainings.append(read_json(candidate.place / TRAINED)["training"])
        if weight and candidate.folder != folder:
            method = candidate.job.recipe.method
            members.append(Member(name=candidate.name, method=method, weight=weight, precision=record.precision))
            shutil.copytree(candidate.folder, folder / members[-1].folder)
    chosen = {
        "members": members,
        "geometric": bool(members),
        "threshold": threshold,
        "precision": finished[0].precision,
        "scores": {name: {key: own[key] for key in _CARD_SCORES} for name, own in scores.items()},
        "scores_alone": alone[0] if members else {},
    }
    manifest = describe_job(assembly.job, trainings).model_copy(update=chosen).sealed(folder)
    manifest.save(folder)
    write_card(manifest, folder)
    return manifest


def _describe_run(job: Job, work: Path) -> dict[str, Any]:
    splits = job.splits
    return {
        "language": job.language.code,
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
            "words": {name: count_words(part, job.language) for name, part in job.parts.items()},
        },
        **read_json(work / TRAINED),
    }


def _describe_member(candidate: Candidate, weight: float, scores: Scores) -> dict[str, Any]:
    training = read_json(candidate.place / TRAINED)["training"]
    return {
        "name": candidate.name,
        "method": candidate.job.recipe.method,
        "encoder": candidate.job.recipe.encoder,
        "kept": weight > 0,
        "weight": weight,
        "seconds": training["seconds"],
        "cpu_seconds": training.get("cpu_seconds"),
        "valid_f1": scores.get("valid", {}).get("f1"),
        "test_f1": scores.get("test", {}).get("f1"),
        "test_token_f1": scores.get("test", {}).get("token_f1"),
    }
