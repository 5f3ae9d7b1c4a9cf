"""The report of one run."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import tomli_w

from lowres_ner.plugin import EntityType, Language, Schema
from lowres_ner.report import plots
from lowres_ner.report.documents import Passage, caption, entity_types, passage
from lowres_ner.report.pages import render
from lowres_ner.scoring.aligning import Pair, align
from lowres_ner.scoring.outcomes import ERROR_KINDS, Outcome, outcomes
from lowres_ner.text import Document

EXAMPLES = 10


class Example(NamedTuple):
    caption: str
    errors: str
    gold: Passage
    predicted: Passage


def baseline_wins(metrics: Mapping[str, Any], split: str) -> bool:
    """Whether the CRF is ahead on this split by enough to show in the printed figures."""
    rival = (metrics.get("baseline") or {}).get(f"{split}_f1")
    return rival is not None and round(rival, 3) > round(metrics[split]["f1"], 3)


def render_run(
    metrics: Mapping[str, Any],
    gold: Sequence[Document],
    predicted: Sequence[Document],
    language: Language | None,
    schema: Schema | None,
) -> str:
    """A self-contained page. The documents are the test split's or, without one, the validation split's."""
    split = "test" if metrics.get("test") else "valid"
    scores = metrics.get(split)
    pairs = align(gold, predicted, language)
    labels = {span.label for pair in pairs for span in (*pair.gold, *pair.predicted)}
    types = entity_types(labels | set(scores["per_type"] if scores else ()), schema)
    errors = [[outcome for outcome in outcomes(pair) if outcome.kind != "correct"] for pair in pairs]

    ranked = sorted(range(len(pairs)), key=lambda index: -len(errors[index]))
    worst = [index for index in ranked[:EXAMPLES] if errors[index]]
    # The worst alone would give a false picture, so others are taken at even steps through the split.
    others = [index for index in range(len(pairs)) if index not in worst]
    sample = others[:: max(1, len(others) // EXAMPLES)][:EXAMPLES]
    shown = {
        index: _example(caption(gold[index]) or f"record {index + 1}", pairs[index], errors[index], language, types)
        for index in (*worst, *sample)
    }
    recipe = metrics.get("recipe")
    return render(
        "run.html",
        title=f"{language.name} tagger" if language and language.code != "und" else "Named-entity tagger",
        metrics=metrics,
        scores=scores,
        split="test" if split == "test" else "validation",
        baseline_f1=(metrics.get("baseline") or {}).get(f"{split}_f1"),
        baseline_wins=baseline_wins(metrics, split),
        types=types,
        curves=list(plots.curves({"": metrics.get("history") or []})),
        ensemble=recipe.get("distill", {}).get("ensemble") if isinstance(recipe, Mapping) else (),
        recipe=tomli_w.dumps(recipe) if isinstance(recipe, Mapping) else recipe,
        worst=[shown[index] for index in worst],
        sample=[shown[index] for index in sample],
    )


def _example(
    name: str, pair: Pair, errors: Sequence[Outcome], language: Language | None, types: dict[str, EntityType]
) -> Example:
    kinds = [outcome.kind for outcome in errors]
    return Example(
        name,
        ", ".join(f"{kinds.count(kind)} {kind}" for kind in ERROR_KINDS if kind in kinds) or "no error",
        passage(pair.text, pair.gold, language, types, (e.gold for e in errors if e.gold)),
        passage(pair.text, pair.predicted, language, types, (e.predicted for e in errors if e.predicted)),
    )
