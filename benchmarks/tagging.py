"""Tagging speed beside other tools, from raw text to spans, on text that no tagger has met in its process.

    python benchmarks/tagging.py --unexpanded RUN --flair-python PYTHON mBERT=RUN XLM-R=RUN Student=RUN CRF=RUN

The peers share one mBERT that was fine-tuned with vocab.mode=none. Legal text is BiLegalNERD's test file; news is the
start of NTREX's Uyghur file, found through LOWRES_NER_DATA.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click
from recording import save

import lowres_ner
from lowres_ner.corpus.loading import load_splits
from lowres_ner.plugin import registry
from lowres_ner.scoring.scores import score

NEWS_LINES = 200


def opened(folder: str, encoder_alone: bool) -> lowres_ner.Tagger:
    tagger = lowres_ner.load(folder)
    return lowres_ner.Tagger(lowres_ner.load_scorer(tagger.folder), tagger.manifest) if encoder_alone else tagger


def ours(folder: str, job: dict, encoder_alone: bool = False) -> dict:
    tagger = opened(folder, encoder_alone)
    list(tagger.pipe(job["warm"][:2]))
    results = {}
    for name, texts in job["sets"].items():
        started = time.perf_counter()
        spans = [[(e.start, e.end, e.label) for e in doc.entities] for doc in tagger.pipe(texts, any_script=True)]
        results[name] = {"seconds": time.perf_counter() - started, "spans": spans}
    return results


def outside_the_model(folder: str, texts: list[str]) -> float:
    """The share of CPU time that normalising, tokenising and decoding take, with every cache cold."""
    tagger, inside = opened(folder, encoder_alone=True), []
    tagger(texts[0][:20])
    run = tagger.scorer.backend._run

    def counted(window):
        started = time.thread_time()
        logits = run(window)
        inside.append(time.thread_time() - started)
        return logits

    tagger.scorer.backend._run = counted
    started = time.process_time()
    list(tagger.pipe(texts))
    return round(1 - sum(inside) / (time.process_time() - started), 3)


def alone(function, *arguments):
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


@click.command()
@click.option("--unexpanded", required=True, type=Path)
@click.option("--flair-python", help="The Python of an environment that has flair.")
@click.argument("runs", nargs=-1)
def main(unexpanded: Path, flair_python: str | None, runs: tuple[str, ...]) -> None:
    language = registry.languages["ug"]
    splits = load_splits(language, "bilegalnerd")
    news = Path(os.environ["LOWRES_NER_DATA"], "ntrex/newstest2019-ref.uig.txt").read_text("utf-8").splitlines()
    sets = {"legal": [document.text for document in splits.test], "news": news[:NEWS_LINES]}
    job = {"warm": [document.text for document in splits.valid[:64]], "sets": sets}
    words = {name: sum(len(text.split()) for text in texts) for name, texts in sets.items()}

    def row(results: dict) -> dict:
        pairs = zip(splits.test, results["legal"]["spans"], strict=True)
        predicted = [gold.with_entities(lowres_ner.Span(*span) for span in spans) for gold, spans in pairs]
        speeds = {f"{name}_words_per_second": round(words[name] / results[name]["seconds"]) for name in sets}
        return speeds | {"f1": round(score(splits.test, predicted, language)["f1"], 4)}

    rows = {}
    for name, folder in (run.split("=", 1) for run in runs):
        rows[name] = row(alone(ours, folder, job))
        if lowres_ner.describe(folder).members:
            rows[f"{name}, the encoder alone"] = row(alone(ours, folder, job, True))
        if Path(folder, "model/model.onnx").exists():
            rows[name]["share_outside_model"] = alone(outside_the_model, folder, sets["legal"])
    for peer, python in (
        ("onnx-int8", sys.executable),
        ("pipeline", sys.executable),
        ("flair", flair_python),
    ):
        if python:
            command = [python, Path(__file__).with_name("peers.py"), peer, unexpanded / "model"]
            rows[peer] = row(
                json.loads(subprocess.check_output(command, input=json.dumps(job).encode()).splitlines()[-1])
            )
    trained = json.loads((unexpanded / "metrics.json").read_text("utf-8"))
    peers_training = {"epochs": trained["training"]["epochs"], "records": trained["data"]["records"]["train"]}
    save("tagging", {"words": words, "peers_training": peers_training, "systems": rows})


if __name__ == "__main__":
    main()
