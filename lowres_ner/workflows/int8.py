"""Giving a trained model an int8 copy, if that tags as well as the original."""

import logging
from pathlib import Path

from lowres_ner.encoding.windows import WindowScorer
from lowres_ner.scoring.scores import score
from lowres_ner.tagging.hub import Pretrained
from lowres_ner.tagging.loading import ONNX_FILE, load_windower
from lowres_ner.tagging.onnx_backend import OnnxBackend
from lowres_ner.tagging.onnx_export import sample_window, write_onnx
from lowres_ner.tagging.torch_backend import TorchBackend
from lowres_ner.training.hardware import release_memory
from lowres_ner.workflows.job import Job

log = logging.getLogger("lowres_ner")
MOST_LOSS = 0.003
# With fewer, one entity moves F1 by about as much as the loss that is allowed.
ENOUGH_ENTITIES = 500
LEAST_AGREEMENT = 0.98
AGREEMENT_RECORDS = 500


def add_int8(job: Job, folder: Path) -> tuple[bool, str]:
    """Return whether the copy was kept, and why. The saved model is safe whatever happens here."""
    release_memory()
    try:
        kept, note = _try(job, folder)
    except Exception as error:
        kept, note = False, f"the ONNX export failed ({type(error).__name__}: {error})"
    if not kept:
        (folder / ONNX_FILE).unlink(missing_ok=True)
        log.warning("tagging will use float32, which is slower: %s.", note)
    return kept, note


def _try(job: Job, folder: Path) -> tuple[bool, str]:
    model, windower = Pretrained(str(folder.absolute())).model().eval(), load_windower(folder)
    write_onnx(model, folder / ONNX_FILE, int8=True, sample=sample_window(folder, windower))
    exact = WindowScorer(windower, TorchBackend(model))
    quick = WindowScorer(windower, OnnxBackend(folder / ONNX_FILE))
    valid = job.splits.valid
    if sum(len(document.entities) for document in valid) >= ENOUGH_ENTITIES:
        (before, _), (after, _) = job.validate(exact), job.validate(quick)
        return (
            before - after <= MOST_LOSS,
            f"validation F1 is {100 * after:.2f} in int8 and {100 * before:.2f} in float32",
        )
    sample = job.splits.train[:: max(1, len(job.splits.train) // AGREEMENT_RECORDS)]
    expected, found = job.tag(exact, sample), job.tag(quick, sample)
    same = [document.entities for document in expected] == [document.entities for document in found]
    agreement = 1.0 if same else score(expected, found, job.language)["f1"]
    return (
        agreement >= LEAST_AGREEMENT,
        f"int8 agrees with float32 at {100 * agreement:.2f} F1 on the training text",
    )
