"""Writing a model, with all its members, in the form that may be handed on."""

from pathlib import Path

from lowres_ner.errors import UsageError
from lowres_ner.plugin import ExportOptions, Precision, registry
from lowres_ner.tagging.card import write_card
from lowres_ner.tagging.encoder_folder import ONNX_FILE, WEIGHTS_FILE
from lowres_ner.tagging.manifest import Manifest, unchanged_files


def export_model(source: Path, manifest: Manifest, target: Path, keep_names: bool) -> None:
    """Fill the empty folder `target`."""

    def write(method: str, place: Path, precision: Precision) -> None:
        if not (export := registry.methods.find(method).export):
            raise UsageError(f"models of the {method} method cannot be exported. Hand on a copy of {source} instead.")
        (target / place).mkdir(parents=True, exist_ok=True)
        export(source / place, target / place, ExportOptions(manifest.script, precision, keep_names))

    write(manifest.method, Path(), manifest.precision)
    for member in manifest.members:
        write(member.method, member.folder, member.precision)
    public = _without_traces(manifest).sealed(target)
    public.save(target)
    write_card(public, target)


def earlier_export(folder: Path) -> list[str]:
    """The unchanged files of an export of format 1. A trained model is never taken for one."""
    names = unchanged_files(folder)
    return names if ONNX_FILE in names and WEIGHTS_FILE not in names else []


def _without_traces(manifest: Manifest) -> Manifest:
    """Hashes let a stranger test whether a given text was in the corpus, and a file's name can be a case's."""
    hashes = dict.fromkeys(("text_hashes", "valid_hashes", "sentence_hashes"), frozenset[str]())
    changes: dict[str, object] = {**hashes, "data_hashes": {}}
    if manifest.format_version == 1:  # It names its maker's files.
        recipe = {key: manifest.recipe.get(key) for key in ("method", "seed", "model", "train", "options")}
        if (encoder := manifest.recipe.get("encoder", "")) in registry.encoders or "/" in encoder:
            recipe["encoder"] = encoder
        changes["recipe"] = recipe
        if manifest.data_name not in registry.datasets:
            changes["data_name"] = ""
    return manifest.model_copy(update=changes)
