"""Start-up time, and how `predict` grows with its input.

    python benchmarks/scaling.py --model RUN --quick-model RUN

The input is Uyghur Wikipedia, found through LOWRES_NER_DATA. Growth is measured with the quick model, where the work
outside the encoder shows most.
"""

import gzip
import os
import statistics
import sys
import tempfile
from pathlib import Path

import click
from recording import CLI, save, timed

SENTENCE = "جاۋابكار ئەركىن 2018-يىلى ئۈرۈمچىدە بىر يانفوننى ئوغرىلىغان."
WORDS_A_LINE = 6
PIPELINE = "import sys, transformers; transformers.pipeline('ner', sys.argv[1], aggregation_strategy='first')(input())"


def median_seconds(command: list[object], tries: int) -> float:
    return statistics.median(timed(command, SENTENCE)["seconds"] for _ in range(tries))


@click.command()
@click.option("--model", required=True, type=Path)
@click.option("--quick-model", required=True, type=Path)
def main(model: Path, quick_model: Path) -> None:
    start = {
        "help": median_seconds([*CLI, "--help"], 9),
        "first_sentence": median_seconds([*CLI, "predict", "--model", model], 3),
        "pipeline_first_sentence": median_seconds([sys.executable, "-c", PIPELINE, model / "model"], 3),
    }
    source = Path(os.environ["LOWRES_NER_DATA"], "uyghur-wikipedia/ug_arab.txt.gz")
    # Quotations in other scripts would be refused as lines of their own.
    words = [word for word in gzip.decompress(source.read_bytes()).decode().split() if "\u0626" <= word[0] <= "\u06d5"]
    lines = [" ".join(words[at : at + WORDS_A_LINE]) for at in range(0, 100_000 * WORDS_A_LINE, WORDS_A_LINE)]
    whole = " ".join(words).encode()
    inputs = {f"{count} lines": "\n".join(lines[:count]) for count in (10_000, 100_000)}
    inputs |= {f"one {size} MB document": whole[: size * 10**6].decode(errors="ignore") for size in (1, 10)}
    growth = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in inputs.items():
            (path := Path(folder, "input.txt")).write_text(text, encoding="utf-8")
            growth[name] = {
                "words": len(text.split()),
                **timed([*CLI, "predict", "--model", quick_model, path]),
            }
    save("scaling", {"start_seconds": start, "growth": growth})


if __name__ == "__main__":
    main()
