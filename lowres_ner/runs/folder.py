"""A run's folder. Work happens in `unfinished/`, and moves up only when all of it is there."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lowres_ner import cluster
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import (
    MANIFEST,
    RECEIPT,
    discard,
    foreign_files,
    locked,
    make_folder,
    move,
    read_json,
    record_output,
    refuse_loss,
    refuse_overlap,
    remove,
    write_json,
    writing,
)
from lowres_ner.files.paths import copy_permissions
from lowres_ner.files.receipts import written_with
from lowres_ner.recipe import Recipe
from lowres_ner.runs.identity import identity, input_identity
from lowres_ner.runs.job import Job
from lowres_ner.tagging.loading import local_model
from lowres_ner.tagging.manifest import FORMAT_VERSION, unchanged_files

UNFINISHED, MARKER, PUBLISHING = "unfinished", "run.json", "publishing"
METRICS, TRAINED = "metrics.json", "trained.json"
FOLD_PREDICTIONS, FOLD_THRESHOLD, FOLD_MEMBERS = "predictions.jsonl", "threshold.json", "members.json"
# The metrics come last: a folder that has them is a finished run.
RESULTS = ("model", "logs", "recipe.toml", "report.html", "test.predictions.jsonl", METRICS)


@contextmanager
def working_on(out: Path, job: Job, choices: Any, force: bool) -> Iterator[tuple[Job, Path]]:
    """Lock `out`, and yield the job and the folder to work in, with what an earlier try of the same run left there.

    A run that is continued by the same `choices` keeps the settled recipes that it began with.
    """
    work = out / UNFINISHED
    with ExitStack() as held, writing(out):
        marker = cluster.on_first(lambda: _open(out, job, choices, force, held))
        recipe, *members = map(Recipe.model_validate, marker["recipes"])
        yield replace(job, recipe=recipe, members=members), work
        cluster.on_first(lambda: _publish(out, work))


def marker_of(job: Job, choices: Any) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "choices": choices,
        "identity": identity(job) | {"processes": cluster.size()},
        "recipes": [recipe.model_dump() for recipe in (job.recipe, *job.members)],
    }


def read_marker(out: Path) -> dict[str, Any] | None:
    """What an unfinished run says about itself."""
    if not (path := out / UNFINISHED / MARKER).is_file():
        return None
    marker = read_json(path)
    if not isinstance(marker, dict) or marker.get("format_version", 1) > FORMAT_VERSION:
        raise DataError("this is damaged, or a later release began this run. Upgrade, or choose another --out.", path)
    return marker


def _open(out: Path, job: Job, choices: Any, force: bool, held: ExitStack) -> dict[str, Any]:
    work = out / UNFINISHED
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. Give --out the name of a folder.")
    for name in (*RESULTS, UNFINISHED):
        refuse_overlap(out / name, [local_model(path) or path for path in job.inputs])
    held.enter_context(locked(out, by="run"))
    if (out / METRICS).exists() and (work / PUBLISHING).exists():
        _publish(out, work)  # A kill left only the tidying up.
    marker, earlier = marker_of(job, choices), read_marker(out)
    progress = [path for path in work.rglob("[!.]*") if path.is_file() and path != work / MARKER]
    if earlier:
        compared = {*input_identity(job), "processes"} if earlier.get("choices") == choices else marker["identity"]
        was = earlier.get("identity", {})
        if not (changed := [key for key in compared if marker["identity"][key] != was.get(key)]):
            return earlier
        if progress and not force:
            raise differs(out, changed)
    elif progress or work.is_file():
        raise UsageError(f"{work} holds something else, which would be lost. Move it, or choose another --out.")
    if found := [name for name in RESULTS if (out / name).exists()]:
        refuse_loss(out, _foreign(out))
        if not force:
            what = "a finished run" if METRICS in found else found[0]
            raise UsageError(f"{out} already holds {what}. Choose another --out, or pass --force to replace it.")
    discard(work)
    make_folder(out)
    make_folder(work, private=True)
    record_output(work, (), private=True)
    write_json(work / MARKER, marker)
    return marker


def differs(out: Path, changed: list[str]) -> UsageError:
    return UsageError(
        f"{out} holds an unfinished run that differs in: {', '.join(changed)}. Repeat its command to continue it, "
        "choose another --out, or pass --force to start anew."
    )


def _foreign(out: Path) -> list[str]:
    """The files among the results that the product did not write. A run of format 1 has only its manifest to tell."""
    found = foreign_files(out, RESULTS)
    if (out / RECEIPT).exists() or not ((out / METRICS).is_file() and (out / "model" / MANIFEST).is_file()):
        return found
    own = {*(f"model/{name}" for name in unchanged_files(out / "model")), *written_with(out / METRICS, RESULTS)}
    return [name for name in found if name not in own]


def _publish(out: Path, work: Path) -> None:
    """Safe to repeat after a kill at any point."""
    if not (work / PUBLISHING).exists():
        refuse_loss(out, _foreign(out))  # Training takes long enough for someone to have put a file there.
        for name in RESULTS:
            if (out / name).exists() and (work / name).exists():
                copy_permissions(out / name, work / name)
        (work / PUBLISHING).touch()
    if (work / METRICS).exists():
        remove(out / METRICS)
        if (work / "model").exists():
            discard(out / "logs")
    for name in RESULTS:
        if (work / name).exists():
            discard(out / name)
            move(work / name, out / name)
    record_output(out, RESULTS)
    discard(work)
