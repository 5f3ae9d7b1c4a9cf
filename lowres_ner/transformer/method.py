"""The method that fine-tunes an encoder. Each step imports torch only when it runs."""

from pathlib import Path
from typing import TYPE_CHECKING

from lowres_ner.plugin import Method, deferred

if TYPE_CHECKING:
    from lowres_ner.encoding.windows import WindowScorer


def load_scorer(folder: Path) -> "WindowScorer":
    """A fine-tuned encoder's scorer: torch on a GPU, else the ONNX copy if there is one, else torch."""
    from lowres_ner.devices import device
    from lowres_ner.encoding.windows import WindowScorer
    from lowres_ner.tagging.encoder_folder import ONNX_FILE, WEIGHTS_FILE, load_windower

    if (folder / ONNX_FILE).is_file() and not ((folder / WEIGHTS_FILE).is_file() and device() != "cpu"):
        from lowres_ner.tagging.onnx_backend import OnnxBackend

        return WindowScorer(load_windower(folder), OnnxBackend(folder / ONNX_FILE))
    from lowres_ner.transformer.torch_backend import TorchBackend

    return WindowScorer(load_windower(folder), TorchBackend.open(str(folder.absolute())))


FINE_TUNING = Method(
    "transformer",
    prepare=deferred("lowres_ner.transformer.training.settling:settle_recipe"),
    train=deferred("lowres_ner.transformer.training.rounds:finetune"),
    finish=deferred("lowres_ner.transformer.finishing:finish"),
    load=load_scorer,
    export=deferred("lowres_ner.transformer.finishing:export"),
    seconds=deferred("lowres_ner.transformer.training.settling:expected_seconds"),
    open_classifier=deferred("lowres_ner.transformer.classifiers:open_classifier"),
    distributed=True,
    uses=("encoder", "text", "names", "sources", "teacher"),
    sections=("vocab", "model", "train", "distill", "export"),
)
