"""What `label` saves, with a simulated labeller: the corpus's own labels answer each question.

    python benchmarks/labelling.py LANGUAGE [--seeds 2]

LANGUAGE is am or mn, and LOWRES_NER_DATA must hold masakhaner-amh or mongolian-ner. The baseline labels 300 random
sentences of the same pool from nothing, and trains the same model on them. Both are scored on held-out sentences
that are in no project. The labeller goes on until it has read half the baseline's words, not counting the
project's test sentences, whose words and corrections are given too. The learner catches up after every 20
answers. A correction adds a span, removes one, or replaces one by another type or length. It writes
results/labelling_LANGUAGE.json.
"""

import argparse
import os
import random
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import fmean

from recording import save

import lowres_ner
from lowres_ner import Document
from lowres_ner.corpus.same_text import count_words, text_key
from lowres_ner.labelling.learning.rounds import ActiveLearner
from lowres_ner.labelling.project.database import Database
from lowres_ner.plugin import registry
from lowres_ner.scoring.scores import score

TYPES = {"am": ["PER", "LOC", "ORG", "DATE"], "mn": ["PER", "LOC", "ORG"]}
POOL, BASELINE, ANSWERS_A_ROUND = 1750, 300, 20


def corpus(code):
    """The pool and the held-out sentences. Mongolian has no splits, and its MISC is dropped."""
    data, language = Path(os.environ["LOWRES_NER_DATA"]), registry.languages.find(code)
    if code == "am":
        pool, held_out = (list(lowres_ner.read(data / f"masakhaner-amh/{part}.txt")) for part in ("train", "test"))
    else:
        records = lowres_ner.read(data / "mongolian-ner/NER_v1.0.json.gz")
        records = [own.with_entities(s for s in own.entities if s.label in TYPES[code]) for own in records]
        pool, held_out = [own for number, own in enumerate(records) if number % 10 > 1], records[::20]
    scored = {text_key(own.text) for own in held_out}
    single = {own.text: own for own in pool if language.sentences(own.text) == [(0, len(own.text))]}
    pool = [own for own in single.values() if text_key(own.text) not in scored and len(own.text) <= 1000]
    return random.Random(0).sample(pool, min(POOL, len(pool))), held_out


def corrections(shown, gold):
    missing, wrong = set(gold) - set(shown), set(shown) - set(gold)
    return len(missing) + sum(not any(s.start < g.end and g.start < s.end for g in missing) for s in wrong)


def simulate(code, pool, held_out, seed, folder):
    # A project's random order follows from its texts, so each seed gets its own nine tenths of the pool.
    rng = random.Random(seed)
    pool = rng.sample(pool, len(pool) * 9 // 10)
    gold, path = {own.text: own for own in pool}, Path(folder, f"{seed}.sqlite")
    texts = [Document(own.text, meta={"document": f"{seed} {number}"}) for number, own in enumerate(pool)]
    with lowres_ner.open_project(path, texts, lang=code, types=TYPES[code]) as project, closing(Database(path)) as file:
        learner = ActiveLearner(file)

        def f1(tagger):
            return round(score(held_out, list(tagger.pipe(held_out, any_script=True)), project.language)["f1"], 4)

        drawn = pool[:BASELINE]
        baseline = {
            "words": count_words(drawn),
            "corrections": sum(len(own.entities) for own in drawn),
            "f1": f1(learner.trainer.train(drawn, project.schema)),
            "f1_of_half": f1(learner.trainer.train(drawn[: BASELINE // 2], project.schema)),
        }
        spent = dict.fromkeys(("sentences", "words", "corrections", "entities", "test_words", "test_corrections"), 0)
        points, finished = [], False
        while True:
            while learner.step():
                pass
            points.append({**spent, "f1": f1(learner.tagger)})
            if finished:
                return {"learner": learner.trainer.name, "baseline": baseline, "points": points}
            for _ in range(ANSWERS_A_ROUND):
                question = project.next()
                answer, prefix = gold[question.text], "test_" if question.reason == "test" else ""
                if finished := not prefix and spent["words"] + count_words([answer]) > baseline["words"] / 2:
                    break
                project.accept(question.number, question.revision, answer.entities)
                spent[f"{prefix}words"] += count_words([answer])
                spent[f"{prefix}corrections"] += corrections(question.spans, answer.entities)
                spent["sentences"] += not prefix
                spent["entities"] += 0 if prefix else len(answer.entities)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=TYPES)
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    pool, held_out = corpus(options.language)
    with tempfile.TemporaryDirectory() as folder:
        runs = [simulate(options.language, pool, held_out, seed, folder) for seed in range(options.seeds)]

    def mean(rows):
        return {key: round(fmean(row[key] for row in rows), 4) for key in rows[0]}

    results = {
        "pool": len(pool),
        "held_out": len(held_out),
        "cpu_seconds": round(time.process_time()),
        "baseline": mean([run["baseline"] for run in runs]),
        "at_half_the_words": mean([run["points"][-1] for run in runs]),
        "seeds": runs,
    }
    save(f"labelling_{options.language}", results)


if __name__ == "__main__":
    main()
