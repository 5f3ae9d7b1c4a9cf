"""A student's speed on Uyghur news beside the transformers pipeline, on one core: python benchmarks/student.py RUN

The pipeline runs the whole of mBERT under an untrained head, which is as fast as a trained one.
"""

import os
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import transformers
from recording import CLI, save, timed

import lowres_ner
from lowres_ner.plugin import registry

NEWS = Path(os.environ["LOWRES_NER_DATA"], "ntrex/newstest2019-ref.uig.txt")
PIPELINE_LINES = 100


def words_a_second(tag, lines: list[str]) -> int:
    list(tag(lines[:2]))
    started = time.process_time()
    list(tag(lines[2:]))
    return round(sum(len(line.split()) for line in lines[2:]) / (time.process_time() - started))


run, lines = sys.argv[1], NEWS.read_text("utf-8").splitlines()
tagger = lowres_ner.load(run)
pipeline = transformers.pipeline("token-classification", registry.encoders["mbert"].hub_id, device="cpu")
result = {
    "student": words_a_second(lambda texts: tagger.pipe(texts, any_script=True), lines),
    "pipeline": words_a_second(pipeline, lines[:PIPELINE_LINES]),
    "predict": timed(
        [*CLI, "predict", "--model", run],
        "\n".join(line for line in lines if tagger.accepts(lowres_ner.Document(line), print)),
    ),
}
save("student", result)
