"""The page of a run, and that of an evaluation."""

from collections.abc import Mapping, Sequence

import tomli_w

from lowres_ner.plugin import Language, Schema
from lowres_ner.report import plots, summary
from lowres_ner.report.examples import choose_examples
from lowres_ner.report.pages import render
from lowres_ner.report.summary import Record
from lowres_ner.text import Document


def render_run(
    metrics: Record,
    gold: Sequence[Document],
    predicted: Sequence[Document],
    language: Language | None,
    schema: Schema | None,
) -> str:
    """A self-contained page. The documents are the test part's, else the validation part's, else none."""
    part = "test" if metrics.get("test") else "valid"
    validation = "held-out folds" if metrics.get("folds") else "validation split"
    recipe = metrics.get("recipe") or {}
    return render(
        "run.html",
        title=f"{language.name} tagger" if language and not language.undetermined else "Named-entity tagger",
        metrics=metrics,
        scores=metrics.get(part),
        has_test=part == "test",
        part="test split" if part == "test" else validation,
        validation=validation,
        advice=summary.advice(metrics),
        compared=summary.compared_systems(metrics, part),
        baseline_name=summary.baseline_name(metrics),
        examples=choose_examples(gold, predicted, language, schema),
        curves=list(plots.curves({"": metrics.get("history") or []})),
        recipe=tomli_w.dumps(recipe),
    )


def render_evaluation(
    scores: Record,
    names: Mapping[str, str],
    gold: Sequence[Document],
    predicted: Sequence[Document],
    language: Language | None,
    schema: Schema | None,
) -> str:
    """A self-contained page of what `evaluate` returns. `names` has "system", "gold", "against" and "train"."""
    return render(
        "evaluation.html",
        title=f"{names['system']} on {names['gold']}",
        scores=scores,
        names=names,
        examples=choose_examples(gold, predicted, language, schema),
    )
