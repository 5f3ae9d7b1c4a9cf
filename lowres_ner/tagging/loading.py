"""Opening a run or a model folder."""

import shutil
from pathlib import Path

from tokenizers import Tokenizer

from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.encoding.windows import Windower, WindowScorer
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import StrPath, read_json
from lowres_ner.plugin import registry
from lowres_ner.tagging.manifest import MANIFEST, Manifest, read_manifest
from lowres_ner.tagging.tagger import Tagger

ONNX_FILE = "model.onnx"
WEIGHTS_FILE = "model.safetensors"
USED_PIECES_FILE = "used_pieces.json"


def model_folder(path: StrPath) -> Path:
    path = Path(path)
    for folder in (path, path / "model"):
        if (folder / MANIFEST).is_file():
            return folder
    if (path / "unfinished").is_dir():
        raise DataError("this run is not finished. Repeat its `run` command to continue it.", path)
    found = f"this folder has no {MANIFEST}" if path.is_dir() else "there is no such folder"
    raise DataError(f"{found}. Name a folder that `run`, `distill` or `export` wrote.", path)


def load(path: StrPath) -> Tagger:
    """Open a run, its model folder or an exported folder. No code in it is run."""
    folder = model_folder(path)
    manifest = checked_manifest(folder)
    return Tagger(registry.methods.find(manifest.method).load(folder), manifest, folder)


def checked_manifest(folder: Path) -> Manifest:
    """The manifest of a model whose files are whole and whose language still reads text as it did."""
    manifest = read_manifest(folder)
    for name, size in manifest.files.items():
        file = folder / name
        found = file.stat().st_size if file.is_file() else None
        # Copying may change a text file's line ends. Its parser notices a cut.
        if found is None or (found != size and file.suffix not in (".json", ".txt")):
            state = "is missing" if found is None else f"has {found} bytes, not {size}"
            raise DataError(f"this file of the model {state}. Copy the whole model folder again.", file)
    language = registry.languages.find(manifest.language)
    if language.normalization_version != manifest.normalization_version:
        raise DataError(
            f"this model was trained with version {manifest.normalization_version} of the {language.name} "
            f"normaliser, but version {language.normalization_version} is installed, and it would read the "
            "text differently. Install the plugin's matching release, or train again.",
            folder,
        )
    return manifest


def full_model(path: StrPath) -> tuple[Path, Manifest]:
    """The folder and manifest of a fine-tuned encoder that can be exported or trained further."""
    manifest = checked_manifest(folder := model_folder(path))
    if manifest.method != "transformer" or WEIGHTS_FILE not in manifest.files:
        raise UsageError(f"{folder} is a baseline or an export. Name a run that fine-tuned an encoder.")
    return folder, manifest


def load_windower(folder: Path) -> Windower:
    match read_json(folder / "config.json"):
        case {"lowres_ner": {"unknown_id": int(unknown), "window": int(window)}}:
            pass
        case _:
            raise DataError('this lacks its "lowres_ner" settings. Restore it from a copy.', folder / "config.json")
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # tokenizers raises nothing narrower.
        raise DataError(f"this is damaged ({error}). Restore it from a copy.", folder / "tokenizer.json") from error
    return Windower(PieceEncoder(tokenizer, unknown), window)


def load_scorer(folder: Path) -> WindowScorer:
    """A fine-tuned encoder's scorer: torch on a GPU, else the ONNX copy if there is one, else torch."""
    if (folder / ONNX_FILE).is_file() and not ((folder / WEIGHTS_FILE).is_file() and has_gpu()):
        from lowres_ner.tagging.onnx_backend import OnnxBackend

        return WindowScorer(load_windower(folder), OnnxBackend(folder / ONNX_FILE))
    from lowres_ner.transformer.torch_backend import TorchBackend

    return WindowScorer(load_windower(folder), TorchBackend.open(folder))


def has_gpu() -> bool:
    # Importing torch takes seconds, so it is asked only on a machine that has a GPU driver.
    if not (shutil.which("nvidia-smi") or shutil.which("rocm-smi")):
        return False
    import torch

    return torch.cuda.is_available()
