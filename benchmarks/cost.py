"""What the default recipe costs on BiLegalNERD, as on a plain CPU: python benchmarks/cost.py FOLDER

It trains in float32 with torch held to AVX2, and keeps the runs in FOLDER. The whole encoder would take over an hour,
so its cost is that of its first steps times its number of steps, without loading or validation.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from recording import CLI, save, timed

PLAIN = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
ENCODERS = ("mbert", "xlmr")
WARM_STEPS, TIMED_STEPS = 2, 10


def whole_encoder(encoder: str) -> float:
    """The CPU seconds that the steps of the `full` recipe would take."""
    from lowres_ner.runs.preparing import plan_job
    from lowres_ner.runs.request import Request
    from lowres_ner.transformer.training.fine_tuning import FineTuning
    from lowres_ner.transformer.training.loop import Trainer
    from lowres_ner.transformer.training.plan import windows_of

    job = plan_job(Request("ug", encoder, "bilegalnerd", recipe="full", settings={"train.precision": "float32"}))
    tuning = FineTuning(job.corpus, job.recipe)
    epochs, clock = tuning.plan(), []
    steps = sum(map(len, epochs))
    with tuning.rows_in_use({id for example in windows_of(epochs) for id in example.window.ids}):
        trainer = Trainer(tuning.model, job.recipe.train, tuning.schedule.rate, job.recipe.seed)
        for number, step in enumerate(epochs[0][: WARM_STEPS + TIMED_STEPS]):
            trainer.step(step, number, steps)
            clock.append(time.process_time())
    return (clock[-1] - clock[WARM_STEPS - 1]) / TIMED_STEPS * steps


def main(folder: Path) -> None:
    os.environ.update(PLAIN)
    run = [*CLI, "run", "--lang", "ug", "--data", "bilegalnerd"]
    rows = {"crf": timed([*run, "--recipe", "crf", "--out", folder / "crf"])}
    for encoder in ENCODERS:
        row = timed([*run, "--encoder", encoder, "--set", "train.precision=float32", "--out", folder / encoder])
        whole = float(subprocess.check_output([sys.executable, __file__, "--whole", encoder]))
        rows[encoder] = row | {
            "times_the_crf": round(row["cpu_seconds"] / rows["crf"]["cpu_seconds"], 1),
            "whole_encoder_cpu_seconds": round(whole),
            "share_of_the_whole_encoder": round(row["cpu_seconds"] / whole, 2),
        }
    save("cost", rows)


if __name__ == "__main__":
    if sys.argv[1] == "--whole":
        print(whole_encoder(sys.argv[2]))
    else:
        main(Path(sys.argv[1]))
