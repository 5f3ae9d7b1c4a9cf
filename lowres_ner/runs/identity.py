"""The one identity of a job: all that decides its result. Resuming and a benchmark cell's name go by it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lowres_ner.files import digest, digest_files, is_hidden
from lowres_ner.recipe import Recipe, flatten
from lowres_ner.runs.job import Job
from lowres_ner.runs.parents import recipe_files
from lowres_ner.tagging.loading import local_model
from lowres_ner.tagging.manifest import read_manifest
from lowres_ner.text import Document

Identity = dict[str, Any]
"""JSON values, under keys that can be shown to the user. It holds no path."""
NOT_DECIDING = ("train.checkpoint_seconds", "train.trackers", "train.minutes")


def identity(job: Job) -> Identity:
    settings = {key: value for key, value in flatten(job.recipe.model_dump()).items() if key not in NOT_DECIDING}
    members = [member.model_dump() | _file_hashes(member) for member in job.members]
    return _as_json(settings | {"the members' settings": members}) | input_identity(job)


def input_identity(job: Job) -> Identity:
    """The part of the identity that no release's defaults can change."""
    found = {f"the {name} data": value for name, value in data_hashes(job).items()} | _file_hashes(job.recipe)
    sources = [[own.language.code, own.script, _hash_records(own.documents)] for own in job.splits.sources]
    others = {
        "language": job.language.spec.model_dump(mode="json"),
        "script": job.script,
        "types": [[kind.name, kind.person] for kind in job.schema.types],
        "the sources": sources,
        "the name lists": digest(job.names.lines()),
        "folds": job.folds,
    }
    return _as_json(found | others)


def data_hashes(job: Job) -> dict[str, str]:
    return {name: _hash_records(part) for name, part in job.parts.items()} | {"text": digest(job.text)}


def _hash_records(documents: Sequence[Document]) -> str:
    return digest([doc.text, [(span.start, span.end, span.label) for span in doc.entities]] for doc in documents)


def _file_hashes(recipe: Recipe) -> dict[str, str]:
    return {key: _hash_path(path) for key, path in recipe_files(recipe).items()}


def _hash_path(path: Path) -> str:
    if model := local_model(path):
        return read_manifest(model).version
    files = [path] if path.is_file() else sorted(own for own in path.iterdir() if own.is_file() and not is_hidden(own))
    return digest_files(files)


def _as_json(values: dict[str, Any]) -> Identity:
    """As it is read back from a file, where a tuple is a list."""
    return dict(json.loads(json.dumps(values)))
