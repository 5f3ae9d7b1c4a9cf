"""How many planted label errors `suggest --audit` puts in its top tenth.

    python benchmarks/audit.py --model RUN [--development]

One error is planted in each of 5% of the records, in 20 draws. The corpus's own errors stay, and compete.
It audits the test records of the model's data set and writes results/audit_DATA.json. With --development it
audits the validation records and only prints. A second trial plants errors in training records, trains a CRF
on them, and audits them with it.
"""

import argparse
import random
import re
from collections import defaultdict
from dataclasses import replace
from statistics import mean

from recording import save

import lowres_ner
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.same_text import text_hash
from lowres_ner.runs.quick import train_quickly
from lowres_ner.text import Span

DRAWS = 20
LEARNED_RECORDS = 800
KINDS = ("type", "missing", "spurious", "edge")


class Remembering:
    """The texts are the same in every draw, so each is scored once."""

    def __init__(self, scorer):
        self.scorer, self.scores = scorer, {}

    def __call__(self, passages):
        if new := [forms for forms in passages if tuple(forms) not in self.scores]:
            self.scores.update(zip(map(tuple, new), self.scorer(new), strict=True))
        return [self.scores[tuple(forms)] for forms in passages]


def plant(record, kind, labels, rng):
    """The record with one error of this kind, or None if it has no room for one."""
    words = [m.span() for m in re.finditer(r"\S+", record.text) if any(map(str.isalnum, m[0]))]
    free = [(a, b) for a, b in words if not any(s.start < b and a < s.end for s in record.entities)]
    if kind == "spurious":
        return free and record.with_entities([*record.entities, Span(*rng.choice(free), rng.choice(labels))])
    if not record.entities:
        return None
    span = rng.choice(record.entities)
    others = [other for other in record.entities if other is not span]
    if kind == "missing":
        return record.with_entities(others)
    if kind == "type":
        label = rng.choice([label for label in labels if label != span.label])
        return record.with_entities([*others, replace(span, label=label)])
    inside = [(a, b) for a, b in words if span.start <= a and b <= span.end]
    edges = [(a, span.end) for a, b in free if b + 1 == span.start]
    edges += [(span.start, b) for a, b in free if a - 1 == span.end]
    edges += [(inside[1][0], span.end), (span.start, inside[-2][1])] if len(inside) > 1 else []
    return edges and record.with_entities([*others, Span(*rng.choice(edges), span.label)])


def draw(records, labels, rng):
    records = [replace(record, id=number) for number, record in enumerate(records)]
    planted = {}
    while len(planted) < round(len(records) / 20):
        number, kind = rng.randrange(len(records)), KINDS[len(planted) % len(KINDS)]
        if number not in planted and (changed := plant(records[number], kind, labels, rng)):
            records[number], planted[number] = changed, kind
    return records, planted


def measure(tagger, records, draws=DRAWS):
    found = defaultdict(list)
    for seed in range(draws):
        changed, planted = draw(records, tagger.schema.labels, random.Random(seed))
        top = {record.id for record in lowres_ner.audit(tagger, changed, round(len(records) / 10))}
        for number, kind in planted.items():
            found["all"].append(number in top)
            found[kind].append(number in top)
    return {kind: round(mean(flags), 3) for kind, flags in found.items()}


def measure_learned(tagger, records):
    language, script = tagger.language, tagger.script
    changed, planted = draw(records, tagger.schema.labels, random.Random(0))
    learner = train_quickly(changed, language, script, tagger.schema)
    learner.manifest.text_hashes = frozenset(text_hash(language, script, record.text) for record in changed)
    top = {record.id for record in lowres_ner.audit(learner, changed, round(len(records) / 10))}
    return {"records": len(records), "planted": len(planted), "in_top_tenth": len(top & set(planted))}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    tagger = lowres_ner.load(options.model)
    tagger.scorer = Remembering(tagger.scorer)
    splits = load_splits(tagger.language, tagger.manifest.data_name)
    records = splits.valid if options.development else splits.test
    results = {
        "model": {"method": tagger.manifest.method, "encoder": tagger.manifest.recipe.get("encoder")},
        "data": tagger.manifest.data_name,
        "records": len(records),
        "draws": DRAWS,
        "planted_errors_in_top_tenth": measure(tagger, records),
        "learned_errors": measure_learned(tagger, splits.train[:LEARNED_RECORDS]),
    }
    save(f"audit_{tagger.manifest.data_name}", results, keep=not options.development)


if __name__ == "__main__":
    main()
