"""`distill`: a run whose encoder is the first layers of a trained model, and whose teacher is all of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lowres_ner.corpus.writing import refuse_input
from lowres_ner.files import StrPath, read_json
from lowres_ner.plugin import Splits
from lowres_ner.tagging.loading import full_model
from lowres_ner.workflows.run import RunResult, run

# A student has a quarter of its teacher's layers.
SHRINK = 4


def distill(
    model: StrPath,
    data: StrPath | Splits,
    out: StrPath,
    *,
    text: StrPath | Sequence[StrPath] = (),
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    force: bool = False,
) -> RunResult:
    """Teach a student on the training text, augmented copies of it, and `text`. The result is an ordinary run."""
    teacher, manifest = full_model(Path(model).absolute())
    refuse_input(Path(out), [teacher])
    config = read_json(teacher / "config.json")
    layers = max(1, (config.get("num_hidden_layers") or config["n_layers"]) // SHRINK)
    student = {"model.layers": layers, "vocab.mode": "none", "distill.teacher": str(teacher)}
    return run(
        manifest.language,
        teacher,
        data=data,
        text=text,
        settings=student | dict(settings or {}),
        # The teacher's seed splits one file as it was split for the teacher, who must not have seen the test part.
        seed=manifest.recipe["seed"] if seed is None else seed,
        out=out,
        force=force,
    )
