"""The learning curve: test F1 against labels, and whether more labelling still pays.

Each round stores its predictions for the test sentences that are labelled or will soon be. So as the test set
grows, the earlier points are scored on it too, and the curve compares like with like.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from lowres_ner.labelling.project.database import Database, Sentence
from lowres_ner.plugin import Language
from lowres_ner.scoring.aligning import align
from lowres_ner.scoring.significance import Counts, compare_counts, f1_interval, f1_of, record_counts
from lowres_ner.text import Span

# An earlier round is kept if it has this many times the labels of the one before it.
SPACING = 1.3
# With fewer test entities, an interval from resampling is itself too uncertain to judge by.
LEAST_ENTITIES = 30
# Labelling has levelled off when doubling the labels surely gained less F1 than this.
SMALL_GAIN = 0.02
Predictions = Mapping[int, Sequence[Span]]


def store_round(database: Database, labels: int, learner: str, predictions: Predictions) -> None:
    spans = {number: [[span.start, span.end, span.label] for span in own] for number, own in predictions.items()}
    with database.transaction():
        database.run("DELETE FROM rounds WHERE labels >= ? OR learner != ?", labels, learner)
        latest = [row[0] for row in database.run("SELECT labels FROM rounds ORDER BY labels DESC LIMIT 2")]
        if len(latest) == 2 and latest[0] < SPACING * latest[1]:
            database.run("DELETE FROM rounds WHERE labels = ?", latest[0])
        database.run("INSERT INTO rounds VALUES (?, ?, ?)", labels, learner, json.dumps(spans))


def stored_rounds(database: Database) -> dict[int, Predictions]:
    return {
        labels: {int(number): [Span(*span) for span in spans] for number, spans in json.loads(stored).items()}
        for labels, stored in database.run("SELECT labels, predictions FROM rounds ORDER BY labels")
    }


def counts_of(sentences: Sequence[Sentence], predictions: Predictions, language: Language) -> Counts:
    """For those of the labelled sentences that have predictions."""
    covered = [own for own in sentences if own.number in predictions]
    predicted = [own.record.with_entities(predictions[own.number]) for own in covered]
    return record_counts(align([own.record for own in covered], predicted, language))


def learning_curve(
    test: Sequence[Sentence], rounds: Mapping[int, Predictions], given: Predictions, language: Language
) -> dict[str, Any]:
    """The "points", whether they are "reliable", the "given" model's score, and the "verdict" on labelling more."""

    def score(predictions: Predictions) -> dict[str, Any] | None:
        counts = counts_of(test, predictions, language)
        if not any(own.record.entities for own in test if own.number in predictions):
            return None
        return {"f1": f1_of(counts), "interval": f1_interval(counts), "sentences": len(counts)}

    points = [{"labels": labels, **own} for labels in sorted(rounds) if (own := score(rounds[labels]))]
    reliable = sum(len(own.record.entities) for own in test) >= LEAST_ENTITIES
    return {"points": points, "given": score(given) if reliable else None, "reliable": reliable} | _verdict(
        test, rounds, language
    )


def _verdict(test: Sequence[Sentence], rounds: Mapping[int, Predictions], language: Language) -> dict[str, Any]:
    """Unknown, pays, unclear or levelled: by how the latest model differs from the last with half its labels."""
    latest = max(rounds, default=0)
    earlier = max((labels for labels in rounds if 0 < 2 * labels <= latest), default=None)
    both = [own for own in test if earlier and own.number in rounds[earlier] and own.number in rounds[latest]]
    if earlier is None or sum(len(own.record.entities) for own in both) < LEAST_ENTITIES:
        return {"verdict": "unknown"}
    gain = compare_counts(*(counts_of(both, rounds[labels], language) for labels in (latest, earlier)))
    low, high = gain["interval"]
    # Two models that find nothing do not differ either.
    has_learned = f1_of(counts_of(both, rounds[latest], language)) > 0
    verdict = "levelled" if high < SMALL_GAIN and has_learned else "pays" if low > 0 else "unclear"
    return {"verdict": verdict, "since": earlier, "gain": gain["difference"], "gain_interval": [low, high]}
