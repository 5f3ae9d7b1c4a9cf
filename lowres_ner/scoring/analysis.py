"""The scores, with what is needed to judge them."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from lowres_ner.plugin import Language
from lowres_ner.scoring.aligning import Pair, align, comparable, trim
from lowres_ner.scoring.outcomes import ERROR_KINDS, Outcome, outcomes
from lowres_ner.scoring.scores import rates, seqeval_scores
from lowres_ner.scoring.significance import f1_interval, record_counts
from lowres_ner.text import Document, Span

NO_ENTITY = "O"


def analyse(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    language: Language | None,
    train: Sequence[Document] | None = None,
) -> dict[str, Any]:
    """What `score` gives, and `interval`, `lenient`, `overlap`, `unseen`, `errors` and `confusion`.

    `unseen` is None without `train`. docs/evaluate.md defines each.
    """
    pairs = align(gold, predicted, language)
    found = [outcome for pair in pairs for outcome in outcomes(pair)]
    kinds = Counter(outcome.kind for outcome in found)
    totals = sum(len(pair.gold) for pair in pairs), sum(len(pair.predicted) for pair in pairs)
    scores = seqeval_scores(pairs)
    return {
        **scores,
        "records": len(pairs),
        "interval": f1_interval(record_counts(pairs)),
        "lenient": overall(scores),  # Spans make only legal tags, on which the two modes agree.
        "overlap": rates(kinds["correct"] + kinds["boundary"], *totals),
        "unseen": None if train is None else _unseen(pairs, train, language),
        "errors": {kind: kinds[kind] for kind in ERROR_KINDS},
        "confusion": _confusion(found),
    }


def overall(scores: dict[str, Any]) -> dict[str, Any]:
    return {key: scores[key] for key in ("precision", "recall", "f1", "support")}


def _unseen(pairs: Sequence[Pair], train: Sequence[Document], language: Language | None) -> dict[str, Any]:
    """Scores over the entities, gold and predicted alike, whose text is no training entity's."""

    @cache
    def key(mention: str) -> str:
        mention = mention[slice(*trim(mention, 0, len(mention), language))]
        return " ".join((language.normalize(mention).text if language else mention).casefold().split())

    seen = {
        key(document.text[span.start : span.end])
        for document in train
        for span in comparable(document.entities, document, language)
    }

    def new(text: str, spans: Sequence[Span]) -> Counter[Span]:
        return Counter(span for span in spans if key(text[span.start : span.end]) not in seen)

    correct = gold = predicted = 0
    for pair in pairs:
        truth, guess = new(pair.text, pair.gold), new(pair.text, pair.predicted)
        correct += (truth & guess).total()
        gold += truth.total()
        predicted += guess.total()
    return rates(correct, gold, predicted)


def _confusion(found: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    """Counts by gold type, then predicted type. Boundary errors lie on the diagonal."""
    cells = Counter(
        tuple(span.label if span else NO_ENTITY for span in (outcome.gold, outcome.predicted)) for outcome in found
    )
    labels = [*sorted({label for cell in cells for label in cell} - {NO_ENTITY}), NO_ENTITY]
    return {gold: {predicted: cells[gold, predicted] for predicted in labels} for gold in labels}
