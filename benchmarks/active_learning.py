"""F1 against words labelled, when `suggest` chooses the sentences and when chance does.

    python benchmarks/active_learning.py [--data kaznerd] [--development]

A simulation with the CRF and three seeds: the corpus's own labels stand in for the labeller. Both ways start
from the same random sentences. It writes results/active_learning_DATA.json and
docs/active-learning-DATA.png. With --development it scores on validation data and only prints.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from recording import save

import lowres_ner
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.schemas import resolve_schema
from lowres_ner.plugin import registry
from lowres_ner.runs.quick import train_quickly
from lowres_ner.scoring.scores import score

HERE = Path(__file__).parent
BUDGETS = (1000, 2000, 3000, 4500, 7000)
SEEDS = (0, 1, 2)
POOL_WORDS = 60_000


def size(documents):
    return sum(len(document.text.split()) for document in documents)


def take(documents, words):
    taken = []
    for document in documents:
        if words <= 0:
            break
        taken.append(document)
        words -= size([document])
    return taken


def curve(pool, held_out, language, schema, active):
    labelled, points, tagger = [], [], None
    for budget in BUDGETS:
        done = {document.id for document in labelled}
        order = [document for document in pool if document.id not in done]
        missing = budget - size(labelled)
        if active and tagger:
            order = [pool[chosen.id] for chosen in lowres_ner.suggest(tagger, order, missing // 4)]
        labelled += take(order, missing)
        tagger = train_quickly(labelled, language, language.scripts[0].code, schema)
        f1 = score(held_out, list(tagger.pipe(held_out, any_script=True)), language)["f1"]
        points.append((size(labelled), round(f1, 4)))
    return points


def saving(chance, chosen):
    """The share of words saved in reaching the F1 that chance ends with. None if it is never reached."""
    words, f1 = chance[-1]
    best = np.maximum.accumulate(chosen[:, 1])
    return round(1 - float(np.interp(f1, best, chosen[:, 0])) / words, 3) if best[-1] >= f1 else None


def plot(curves, title, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot()
    for name, runs in curves.items():
        words, f1 = np.mean(runs, axis=0)[:, 0], 100 * np.array(runs)[:, :, 1]
        axes.plot(words, f1.mean(axis=0), marker="o", markersize=4, label=name)
        axes.fill_between(words, f1.min(axis=0), f1.max(axis=0), alpha=0.2)
    axes.set(xlabel="Words labelled", ylabel="Test F1", title=title)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="kaznerd")
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    language = registry.languages[registry.datasets[options.data].language]
    splits = load_splits(language, options.data)
    schema = resolve_schema(None, splits, language)
    held_out = splits.valid if options.development else splits.test
    # Both ways draw from the same different records of one sentence each, and none is a scored text.
    texts = {record.text: record for record in splits.train if len(language.sentences(record.text)) == 1}
    for record in held_out:
        texts.pop(record.text, None)
    curves = {"suggest": [], "random": []}
    for seed in SEEDS:
        shuffled = take(random.Random(seed).sample(list(texts.values()), len(texts)), POOL_WORDS)
        pool = [replace(record, id=number) for number, record in enumerate(shuffled)]
        for name, runs in curves.items():
            runs.append(curve(pool, held_out, language, schema, active=name == "suggest"))
    means = {name: np.mean(runs, axis=0) for name, runs in curves.items()}
    results = {
        "data": options.data,
        "method": "crf",
        "pool_words": size(pool),
        "words_saved": saving(means["random"], means["suggest"]),
        "mean": {name: points.round(4).tolist() for name, points in means.items()},
        "seeds": curves,
    }
    save(f"active_learning_{options.data}", results, keep=not options.development)
    if not options.development:
        title = f"{options.data}, CRF: mean and range of {len(SEEDS)} seeds"
        plot(curves, title, HERE.parent / "docs" / f"active-learning-{options.data}.png")


if __name__ == "__main__":
    main()
