"""Opening a run, a model folder or a model on the Hub."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lowres_ner.devices import using_device
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import MANIFEST, StrPath, digest
from lowres_ner.plugin import Language, Scorer, registry
from lowres_ner.tagging.ensemble import Ensemble
from lowres_ner.tagging.hub import download_model, hub_id
from lowres_ner.tagging.manifest import Manifest, checked_manifest, manifest_for
from lowres_ner.tagging.tagger import Tagger

Model = StrPath | Tagger
"""A model as the public functions take it: a run, a model folder, a Hub id or a loaded tagger."""


@dataclass(frozen=True)
class _Foreign:
    """A token classifier that this project did not train."""

    name: str


def load(path: Model, lang: str | Language | None = None, *, device: str | None = None) -> Tagger:
    """Open a model. No code in it is run.

    Args:
        path: A run, its model folder, an export or a Hub id. A loaded tagger is returned as it is.
        lang: The language of the texts. Only a token classifier that was not trained here needs it.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
    """
    if isinstance(path, Tagger):
        return path
    found = _find(path)
    with using_device(device):
        if isinstance(found, _Foreign):
            tagger = _open_foreign(found.name, lang)
        else:
            manifest = checked_manifest(found)
            if lang and (asked := registry.languages.find(lang)).code != manifest.language:
                raise UsageError(f"{path} is a model of the language {manifest.language}, not {asked.code}.")
            tagger = Tagger(open_scorer(found, manifest), manifest, found)
    tagger.reopen = partial(load, found.absolute() if isinstance(found, Path) else found.name, lang, device=device)
    return tagger


def describe(path: Model) -> Manifest:
    """A model's `language`, `script` and `label_schema`, without the time and memory that loading it takes."""
    return path.manifest if isinstance(path, Tagger) else checked_manifest(model_folder(path))


def open_scorer(folder: Path, manifest: Manifest) -> Scorer:
    top = registry.methods.find(manifest.method).load(folder)
    if not manifest.members:
        return top
    others = [registry.methods.find(member.method).load(folder / member.folder) for member in manifest.members]
    weights = [member.weight for member in manifest.members]
    return Ensemble([top, *others], [1 - sum(weights), *weights], manifest.geometric)


def local_model(path: StrPath) -> Path | None:
    """The model folder of ours that a path names: itself, or a run's."""
    path = Path(path).expanduser()
    return next((folder for folder in (path, path / "model") if (folder / MANIFEST).is_file()), None)


def own_model(model: Model) -> Path | None:
    """The folder of a model that this project trained, or None for any other token classifier."""
    found = model.folder if isinstance(model, Tagger) else _find(model)
    return found if isinstance(found, Path) else None


def model_name(model: Model) -> str:
    """The path or the Hub id that opens a model."""
    if not isinstance(model, Tagger):
        return os.fspath(model)
    if not (name := model.folder or model.manifest.recipe.get("encoder")):
        raise UsageError("this tagger was not loaded from a folder, so it cannot be opened again.")
    return str(name)


def model_folder(model: Model) -> Path:
    if folder := own_model(model):
        return folder
    where = None if isinstance(model, Tagger) else model
    raise DataError(f"this model has no {MANIFEST}. Name a folder that `run`, `distill` or `export` wrote.", where)


def _find(name: StrPath) -> Path | _Foreign:
    if folder := local_model(name):
        return folder
    path = Path(name).expanduser()
    if (path / "unfinished").is_dir():
        raise DataError("this run is not finished. Repeat its `run` command to continue it.", path)
    if (path / "config.json").is_file():
        if b'"lowres_ner"' not in (path / "config.json").read_bytes():
            return _Foreign(str(path.absolute()))
    elif repository := hub_id(name):
        return download_model(repository) or _Foreign(repository)
    found = f"this folder has no {MANIFEST}" if path.is_dir() else "there is no such folder"
    raise DataError(f"{found}. Name a folder that `run`, `distill` or `export` wrote.", path)


def _open_foreign(name: str, lang: str | Language | None) -> Tagger:
    if not lang:
        raise UsageError(f"{name} was not trained with lowres-ner, so its language is unknown. Give --lang.")
    language = registry.languages.find(lang)
    for method in registry.methods.values():
        if method.open_classifier:
            scorer, schema = method.open_classifier(name)
            manifest = manifest_for(method.name, language, language.scripts[0].code, schema)
            return Tagger(
                scorer, manifest.model_copy(update={"version": digest([name])[:12], "recipe": {"encoder": name}})
            )
    raise DataError("no installed method can open this model.", name)
