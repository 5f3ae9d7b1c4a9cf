"""The whole `run --recipe transfer` command on 300 Amharic sentences: python benchmarks/transfer_time.py

It is timed on one thread with torch held to AVX2, first with no vectors in the cache and then with another seed. The
encoder's int8 graph is cached already. LOWRES_NER_DATA must hold masakhaner-amh.
"""

import os
import random
import shutil
import tempfile
from pathlib import Path

from recording import CLI, save, timed

import lowres_ner
from lowres_ner.transformer.frozen.encoder import FrozenEncoder

PLAIN_CPU = {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}

if __name__ == "__main__":
    data, graph = Path(os.environ["LOWRES_NER_DATA"], "masakhaner-amh"), FrozenEncoder("xlmr").folder
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(graph, folder / "encoders" / graph.name)
        os.environ |= PLAIN_CPU | {"OMP_NUM_THREADS": "1", "LOWRES_NER_CACHE": name}
        pool = list(lowres_ner.read(data / "train.txt", language="am"))
        lowres_ner.write(random.Random(0).sample(pool, 300), folder / "draw.jsonl")
        command = [*CLI, "run", "--lang", "am", "--recipe", "transfer", "--train", "draw.jsonl"]
        command += ["--test", data / "test.txt", "--out", "run", "--force"]
        first, again = timed(command, folder=folder), timed([*command, "--seed", 1], folder=folder)
    save("transfer_time", {"first": first, "another_seed": again})
