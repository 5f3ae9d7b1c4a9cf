"""Time `lowres-ner convert` on a million words, and see whether its memory grows with the file.

python benchmarks/convert.py
"""

import filecmp
import json
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (100_000, 1_000_000)
STEPS = (("conll", "jsonl"), ("jsonl", "conll"))
LETTERS = "ابپتجچخدرزسشغفقكگڭلمنھوۇۆۈۋېىيە"


def write_corpus(path: Path, words: int) -> None:
    """Random Uyghur letters, in sentences of 20 words with two entities."""
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices(LETTERS, k=rng.randint(3, 12))) for _ in range(20_000)]
    tags = ["B-PER", "I-PER", *["O"] * 8, "B-LOC", *["O"] * 9]
    with path.open("w", encoding="utf-8") as stream:
        for _ in range(words // len(tags)):
            stream.write("".join(f"{rng.choice(vocabulary)} {tag}\n" for tag in tags) + "\n")


def measure(source: Path, to: str, out: Path) -> dict[str, float]:
    """The whole command, with Python's start."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "lowres_ner", "convert", source, "--to", to, "--out", out])
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"converting {source} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "seconds": round(seconds, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "peak_megabytes": round(peak / 1e6, 1),
    }


def main() -> None:
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for words in SIZES:
            first = source = Path(folder, f"{words}.conll")
            write_corpus(source, words)
            for kind, to in STEPS:
                out = source.with_name(f"{source.name}.{to}")
                runs.append({"words": words, "from": kind, "to": to, **measure(source, to, out)})
                source = out
            if not filecmp.cmp(first, source, shallow=False):
                raise SystemExit("the corpus did not come back as it was")
    result = {"python": platform.python_version(), "machine": platform.machine(), "runs": runs}
    target = Path(__file__).parent / "results" / "convert.json"
    target.parent.mkdir(exist_ok=True)
    target.write_text(json.dumps(result, indent=2) + "\n", encoding="utf-8")
    print(*runs, sep="\n")


if __name__ == "__main__":
    main()
