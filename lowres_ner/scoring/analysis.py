"""The scores, with what is needed to judge them."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from lowres_ner.plugin import Language
from lowres_ner.scoring.aligning import Pair, align, trim
from lowres_ner.scoring.outcomes import ERROR_KINDS, NO_ENTITY, Outcome, outcomes
from lowres_ner.scoring.scores import rates, score, score_pairs
from lowres_ner.scoring.significance import f1_interval, record_counts
from lowres_ner.text import Document, Span

MODE = "strict, on exact offsets"
# A full confusion matrix grows with the square of the types, so one with more leaves its zeros out.
FULL_MATRIX_TYPES = 50


def analyse(
    gold: Sequence[Document],
    predicted: Sequence[Document],
    language: Language | None,
    train: Sequence[Document] | None = None,
) -> dict[str, Any]:
    """What `score` gives, with the token scores, the interval and the errors. docs/evaluate.md defines each key.

    `unseen` is None without `train`.
    """
    pairs = align(gold, predicted, language)
    found = [outcome for pair in pairs for outcome in outcomes(pair)]
    kinds = Counter(outcome.kind for outcome in found)
    totals = sum(len(pair.gold) for pair in pairs), sum(len(pair.predicted) for pair in pairs)
    on_tokens = score(gold, predicted, language, on_tokens=True)
    return {
        **score_pairs(pairs),
        "token_f1": on_tokens["f1"],
        "tokens": on_tokens,
        "mode": MODE,
        "records": len(pairs),
        "interval": f1_interval(record_counts(pairs)),
        "overlap": rates(kinds["correct"] + kinds["boundary"], *totals),
        "unseen": None if train is None else _unseen(pairs, train, language),
        "errors": {kind: kinds[kind] for kind in ERROR_KINDS},
        "errors_by_type": _errors_by_type(found),
        "confusion": _confusion(found),
    }


def _unseen(pairs: Sequence[Pair], train: Sequence[Document], language: Language | None) -> dict[str, Any]:
    """Scores over the entities, gold and predicted alike, whose text is no training entity's."""

    @cache
    def key(mention: str) -> str:
        mention = mention[slice(*trim(mention, 0, len(mention), language))]
        return " ".join((language.normalize(mention).text if language else mention).casefold().split())

    seen = {key(span.text) for document in train for span in document.entities}

    def new(text: str, spans: Sequence[Span]) -> list[Span]:
        return [span for span in spans if key(text[span.start : span.end]) not in seen]

    scores = score_pairs([Pair(text, new(text, gold), new(text, guesses)) for text, gold, guesses in pairs])
    return {name: scores[name] for name in ("precision", "recall", "f1", "support")}


def _errors_by_type(found: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    """Counts by type, then by outcome. An outcome belongs to its gold type, or a spurious one to its own."""
    cells = Counter((outcome.label, outcome.kind) for outcome in found)
    labels = sorted({label for label, _ in cells})
    return {label: {kind: cells[label, kind] for kind in ("correct", *ERROR_KINDS)} for label in labels}


def _confusion(found: Sequence[Outcome]) -> dict[str, dict[str, int]]:
    """Counts by gold type, then predicted type. Boundary errors lie on the diagonal."""
    cells = Counter(
        tuple(span.label if span else NO_ENTITY for span in (outcome.gold, outcome.predicted)) for outcome in found
    )
    labels = [*sorted({label for cell in cells for label in cell} - {NO_ENTITY}), NO_ENTITY]
    zeros = dict.fromkeys(labels if len(labels) - 1 <= FULL_MATRIX_TYPES else (), 0)
    matrix = {label: dict(zeros) for label in labels}
    for (gold, predicted), count in sorted(cells.items()):
        matrix[gold][predicted] = count
    return matrix
