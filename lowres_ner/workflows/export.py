"""`export`: a small folder to hand on."""

from pathlib import Path

from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, output_folder
from lowres_ner.tagging.exporting import earlier_export, export_model
from lowres_ner.tagging.hub import upload_model
from lowres_ner.tagging.loading import Model, model_folder
from lowres_ner.tagging.manifest import checked_manifest


def export(
    model: Model,
    out: StrPath,
    *,
    keep_names: bool = False,
    push: str | None = None,
    public: bool = False,
    force: bool = False,
) -> Path:
    """Write a model in the form that may be handed on. It tags without torch, and cannot be trained further.

    Args:
        model: A run, a model folder or a loaded tagger.
        out: The folder to write, which is returned.
        keep_names: Keep the lists of people's names that the model was given.
        push: A repository on the Hugging Face Hub, as OWNER/NAME, to upload the export to.
        public: Make that repository public. By default it is private.
        force: Replace an earlier export.
    """
    if public and not push:
        raise UsageError("--public says how to upload, so it needs --push OWNER/NAME.")
    manifest = checked_manifest(source := model_folder(model))
    with output_folder(out, models=[source], force=force, recognise=earlier_export) as scratch:
        export_model(source, manifest, scratch, keep_names)
    if push:
        upload_model(Path(out), push, public)
    return Path(out)
