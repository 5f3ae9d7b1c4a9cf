"""F1 against the number of labelled sentences, for `transfer`, fine-tuning and the CRF.

    python benchmarks/transfer.py measure am mn --systems transfer crf --sizes 0 50 300
    python benchmarks/transfer.py plot

LOWRES_NER_DATA must hold masakhaner-amh, -hau and -swa, and mongolian-ner. Each figure is the exact F1 of one `run` on
the whole test file. A run gets its draw as --train and no validation file, so no other label takes part in any choice.
Results are added to results/transfer.json, and a run that is there already is not repeated.
"""

import argparse
import json
import logging
import os
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from recording import RESULTS, save

import lowres_ner
from lowres_ner import Document
from lowres_ner.plugin import Lexicon

TITLES = {"am": "Amharic", "mn": "Mongolian", "ha": "Hausa", "sw": "Swahili", "kk": "Kazakh"}
MASAKHANER = {"am": "amh", "ha": "hau", "sw": "swa"}
GENERAL = {"PERSON": "PER", "GPE": "LOC", "LOCATION": "LOC", "ORGANISATION": "ORG", "DATE": "DATE"}
# "text" gives the run the training file's sentences without their labels, and "names" Apertium's Kazakh names.
SYSTEMS = {
    "transfer": {"recipe": "transfer"},
    "transfer+text": {"recipe": "transfer", "text": True},
    "transfer+names": {"recipe": "transfer", "names": True},
    "frozen": {"recipe": "frozen", "encoder": "xlmr"},
    "fine-tuning": {"recipe": "full", "encoder": "xlmr"},
    "frozen-large": {"recipe": "frozen", "encoder": "xlmr-large"},
    "crf": {"recipe": "crf"},
}
PLOTTED = {"transfer+text": "transfer, with --text", "transfer": "transfer", "fine-tuning": "fine-tuning", "crf": "CRF"}


def with_types(documents, types):
    return [
        lowres_ner.Document(
            own.text,
            [lowres_ner.Span(span.start, span.end, types[span.label]) for span in own.entities if span.label in types],
            tokens=own.tokens,
            types=frozenset(types.values()),
        )
        for own in documents
    ]


def corpus(data, code):
    """The pool to draw from, and the test records."""
    if code in MASAKHANER:
        folder = data / f"masakhaner-{MASAKHANER[code]}"
        return [list(lowres_ner.read(folder / name, language=code)) for name in ("train.txt", "test.txt")]
    if code == "mn":  # It has no splits. MISC is dropped, and DATE, which it does not label, is not scored.
        file, types = "mongolian-ner/NER_v1.0.json.gz", {label: label for label in ("PER", "LOC", "ORG")}
    else:  # The general head learned from the validation file.
        file, types = "kaznerd/IOB2_test.txt", GENERAL
    records = with_types(lowres_ner.read(data / file, language=code), types)
    test = records[::10]
    held_out = {own.text for own in test}
    return [own for number, own in enumerate(records) if number % 10 > 1 and own.text not in held_out], test


def one_run(data, code, pool, test, system, size, draw):
    arguments = dict(SYSTEMS[system])
    if arguments.get("text"):
        arguments["text"] = [Document(own.text) for own in pool]
    if arguments.get("names"):
        arguments["names"] = Lexicon.read(data / "names-kk-apertium" / "names.tsv")
    train, started = random.Random(draw).sample(pool, size) or None, time.process_time()
    with tempfile.TemporaryDirectory() as out:
        metrics = lowres_ner.run(
            code, train=train, test=test, seed=draw, settings={"baseline": False}, out=out, **arguments
        ).metrics
    scores = {key: round(100 * metrics["test"][key], 2) for key in ("f1", "token_f1", "precision", "recall")}
    return scores | {"cpu_seconds": round(time.process_time() - started, 1)}


def stored():
    path = RESULTS / "transfer.json"
    return json.loads(path.read_text("utf-8"))["runs"] if path.exists() else {}


def measure(codes, systems, sizes, draws):
    data, runs = Path(os.environ["LOWRES_NER_DATA"]), stored()
    for code in codes:
        pool, test = corpus(data, code)
        for system, size, draw in ((a, b, c) for a in systems for b in sizes for c in range(draws if b else 1)):
            key = f"{code} {system} {size} {draw}"
            if key not in runs and (size or SYSTEMS[system]["recipe"] == "transfer"):
                runs[key] = one_run(data, code, pool, test, system, size, draw)
                save("transfer", {"runs": dict(sorted(runs.items()))})


def plot():
    import matplotlib.pyplot as plt

    scores = defaultdict(list)
    for key, run in stored().items():
        code, system, size, _ = key.split()
        scores[code, system, int(size)].append(run["f1"])
    for key, own in sorted(scores.items()):
        print(*key, f"{mean(own):.1f}", own)
    figure, panels = plt.subplots(1, 4, figsize=(11, 3.2), sharey=True, layout="constrained")
    for code, axes in zip(TITLES, panels, strict=False):
        for number, (system, label) in enumerate(PLOTTED.items()):
            if sizes := sorted(size for own, name, size in scores if (own, name) == (code, system)):
                means = [mean(scores[code, system, size]) for size in sizes]
                axes.plot(sizes, means, marker="osD^"[number], color=f"C{number}", label=label, clip_on=False)
        axes.set(title=TITLES[code], xlabel="Labelled sentences", xticks=[0, 50, 300], ylim=(0, 100))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    panels[0].set_ylabel("Exact F1 on the test file")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    figure.savefig(RESULTS.parent.parent / "docs" / "transfer.png", dpi=100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["measure", "plot"])
    parser.add_argument("languages", nargs="*", default=["am", "mn", "ha", "sw"])
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(PLOTTED))
    parser.add_argument("--sizes", nargs="+", type=int, default=[0, 50, 300])
    parser.add_argument("--draws", type=int, default=3)
    given = parser.parse_args()
    logging.getLogger("lowres_ner").setLevel(logging.ERROR)
    measure(given.languages, given.systems, given.sizes, given.draws) if given.action == "measure" else plot()
