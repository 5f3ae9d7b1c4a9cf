"""Continuing an unfinished run of format 1, which stored its recipe before "auto" was resolved."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from lowres_ner import cluster
from lowres_ner.files import locked, write_json
from lowres_ner.plugin import registry
from lowres_ner.plugin.recipes import current_keys, member_recipes, resolve_recipe
from lowres_ner.recipe import Recipe, flatten
from lowres_ner.runs.folder import MARKER, UNFINISHED, differs, marker_of, read_marker
from lowres_ner.runs.identity import data_hashes
from lowres_ner.runs.job import Job
from lowres_ner.runs.preparing import read_job
from lowres_ner.runs.request import Request
from lowres_ner.runs.settling import settle

# The presets of format 1 had other values here, so these tell of another command only if the user has set them.
_PRESETS_CHANGED = ("model.layers", "ensemble.members", "distill.augment")


def continued_job(request: Request, out: Path, force: bool) -> Job | None:
    """The job of the run that began in `out` under format 1, on its parts and words, if this request repeats it."""
    marker = read_marker(out)
    if not marker or ("format_version" in marker and "began_as_format_1" not in marker):
        return None
    old = current_keys(marker.get("began_as_format_1", marker))
    language, (code, version) = registry.languages.find(request.lang), old["language"]
    if language.code == code:
        language = language.at_version(version)
    job = read_job(replace(request, lang=language), format_1=True)
    if changed := _changed(old, job, request):
        if force:
            return None
        raise differs(out, changed)
    kept = {key: old[key] for key in flatten(job.recipe.model_dump()) if key in old}
    # It began with no ensemble to shorten its epochs, and its checkpoints fit only the vocabulary of its time.
    recipe = resolve_recipe(Recipe(), kept | {"ensemble.members": (), "vocab.private": "names"})
    recipe = settle(replace(job, recipe=recipe, members=())).recipe
    recipe = recipe.updated({"ensemble.members": old.get("ensemble.members", ())})
    job = replace(job, recipe=recipe, members=member_recipes(recipe), group_by_source=False)

    def rewrite() -> None:
        with locked(out, by="run"):
            write_json(out / UNFINISHED / MARKER, marker_of(job, request.choices) | {"began_as_format_1": old})

    cluster.on_first(rewrite)
    return job


def _changed(old: dict[str, Any], job: Job, request: Request) -> list[str]:
    now = flatten(job.recipe.model_dump(mode="json"))
    excused = [*_PRESETS_CHANGED, *(["train.epochs"] if job.splits.starter else [])]
    now = {key: value for key, value in now.items() if key not in excused or key in request.own_settings}
    now |= {f"the {name} data": value for name, value in data_hashes(job).items()}
    now |= {"language": [job.language.code, job.language.normalization_version], "folds": job.folds}
    now |= {"the earlier model": sorted(parent.version for parent in job.parent_models), "processes": cluster.size()}
    old = old | {"the earlier model": sorted(old.get("the earlier model", ()))}
    changed = [key for key, value in now.items() if key in old and old[key] != value]
    if [name for name, _ in old.get("types", ())] != job.schema.labels:
        changed.append("types")
    if job.names or job.splits.sources:
        changed.append("the name lists or the sources")
    return changed
