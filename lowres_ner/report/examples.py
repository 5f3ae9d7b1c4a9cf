"""The records that a report quotes: gold and predicted entities side by side."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from lowres_ner.plugin import EntityType, Language, Schema
from lowres_ner.report.colours import entity_types
from lowres_ner.report.documents import Passage, caption, passage
from lowres_ner.scoring.aligning import align
from lowres_ner.scoring.outcomes import ERROR_KINDS, outcomes
from lowres_ner.text import Document

EXAMPLES = 10


class Example(NamedTuple):
    caption: str
    errors: str
    gold: Passage
    predicted: Passage


class Examples(NamedTuple):
    """`types` has every type of the scored records, and `legend` those of the quoted ones."""

    worst: list[Example]
    sample: list[Example]
    types: dict[str, EntityType]
    legend: dict[str, EntityType]


def choose_examples(
    gold: Sequence[Document], predicted: Sequence[Document], language: Language | None, schema: Schema | None
) -> Examples:
    """The records with the most errors. They alone would give a false picture, so an even sample follows."""
    pairs = align(gold, predicted, language)
    labels = [{span.label for span in (*pair.gold, *pair.predicted)} for pair in pairs]
    types = entity_types(set().union(*labels), schema)
    errors = [[outcome for outcome in outcomes(pair) if outcome.kind != "correct"] for pair in pairs]
    ranked = sorted(range(len(pairs)), key=lambda index: -len(errors[index]))
    worst = [index for index in ranked[:EXAMPLES] if errors[index]]
    others = [index for index in range(len(pairs)) if index not in worst]
    sample = others[:: max(1, len(others) // EXAMPLES)][:EXAMPLES]

    def example(index: int) -> Example:
        pair, wrong = pairs[index], errors[index]
        kinds = Counter(outcome.kind for outcome in wrong)
        return Example(
            caption(gold[index]) or f"record {index + 1}",
            ", ".join(f"{kinds[kind]} {kind}" for kind in ERROR_KINDS if kind in kinds) or "no error",
            passage(pair.text, pair.gold, language, types, (own.gold for own in wrong if own.gold)),
            passage(pair.text, pair.predicted, language, types, (own.predicted for own in wrong if own.predicted)),
        )

    quoted = {label for index in (*worst, *sample) for label in labels[index]}
    legend = {label: kind for label, kind in types.items() if label in quoted}
    return Examples(list(map(example, worst)), list(map(example, sample)), types, legend)
