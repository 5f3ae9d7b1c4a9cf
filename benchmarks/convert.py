"""Time `lowres-ner convert` on a million words, and see whether its memory grows with the file.

python benchmarks/convert.py
"""

import filecmp
import random
import tempfile
from pathlib import Path

from recording import CLI, save, timed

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


def main() -> None:
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for words in SIZES:
            first = source = Path(folder, f"{words}.conll")
            write_corpus(source, words)
            for kind, to in STEPS:
                out = source.with_name(f"{source.name}.{to}")
                figures = timed([*CLI, "convert", source, "--to", to, "--out", out])
                runs.append({"words": words, "from": kind, "to": to, **figures})
                source = out
            if not filecmp.cmp(first, source, shallow=False):
                raise SystemExit("the corpus did not come back as it was")
    save("convert", {"runs": runs})


if __name__ == "__main__":
    main()
