"""`distill`: a run whose teacher is a trained model."""

from collections.abc import Mapping
from typing import Any

from lowres_ner.corpus.label_maps import LabelMapLike
from lowres_ner.corpus.loading import Corpora
from lowres_ner.devices import using_device
from lowres_ner.files import StrPath
from lowres_ner.runs.request import Unlabelled
from lowres_ner.runs.starting import RunResult, start_run
from lowres_ner.runs.students import student_request
from lowres_ner.tagging.loading import Model


def distill(
    model: Model,
    data: Corpora,
    out: StrPath,
    *,
    lang: str | None = None,
    label_map: LabelMapLike = None,
    text: Unlabelled = (),
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    device: str | None = None,
    force: bool = False,
) -> RunResult:
    """Teach a small student on the training text, augmented copies of it, and `text`. The result is an ordinary run.

    Args:
        model: The teacher: any model that `load` opens.
        data: The corpus, as for `run`.
        out: The student's run folder.
        lang: The language, for a teacher that was not trained here.
        label_map: Types of the corpus to rename.
        text: Unlabelled text for the teacher to label.
        settings: Recipe keys to change. A key that only an encoder reads, such as "model.layers", asks for a
            student made of the teacher's first layers.
        seed: The random seed, if not the teacher's.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
        force: Replace a finished run.
    """
    with using_device(device):
        return start_run(
            student_request(model, lang, settings or {}, seed, data=data, label_map=label_map, text=text), out, force
        )
