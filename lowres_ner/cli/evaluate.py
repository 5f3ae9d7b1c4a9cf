import json
from collections.abc import Iterator, Mapping
from typing import Any

import click

import lowres_ner
from lowres_ner.cli import options
from lowres_ner.cli.corpus_tables import table


@click.command("evaluate")
@click.argument("gold")
@click.option("--model", metavar="DIR|ID", help="A run, a model folder or a Hub id to tag GOLD with.")
@click.option("--predictions", type=options.PATH, metavar="FILE", help="Predictions for GOLD's records, in order.")
@click.option("--against", metavar="PATH|ID", help="A second model or predictions file, for a paired test.")
@click.option("--train", metavar="FILE", help="The training corpus, for F1 on unseen entities.")
@click.option("--lang", metavar="CODE", help="The language.  [default: the model's, or und]")
@click.option("--types", multiple=True, metavar="A,B", help="Score only these types.")
@options.label_map
@options.device
@options.format_name
@click.option("--report", type=options.PATH, metavar="FILE", help="Write an HTML page with the worst examples.")
@options.force
@options.as_json
def command(format_name: str | None, as_json: bool, **arguments: Any) -> None:
    """Score a model or its predictions against the labelled corpus GOLD.

    A file whose rows end in a gold and a predicted tag, as conlleval reads it, needs neither option.
    """
    scores = lowres_ner.evaluate(format=format_name, **arguments)
    click.echo(json.dumps(scores, ensure_ascii=False) if as_json else "\n".join(_lines(scores)))


def _lines(scores: Mapping[str, Any]) -> Iterator[str]:
    from lowres_ner.report.summary import confused_types, difference, interval

    def rates(row: Mapping[str, Any]) -> list[object]:
        return [*(f"{100 * row[key]:.2f}" for key in ("precision", "recall", "f1")), row["support"]]

    yield f"F1 {100 * scores['f1']:.2f} ({interval(scores)}; {scores['mode']})"
    if test := scores.get("against"):
        low, high = test["interval"]
        yield (
            f"The other system has F1 {100 * test['f1']:.2f}. Difference {100 * test['difference']:+.2f} "
            f"(95% interval {100 * low:+.2f} to {100 * high:+.2f}): this one {difference(test)}."
        )
    head = ["precision", "recall", "F1", "gold"]
    others = (
        [name, *rates(scores[name])] for name in ("tokens", "overlap", "unseen") if (scores[name] or {}).get("support")
    )
    macro = ["macro", "", "", f"{100 * scores['macro_f1']:.2f}", ""]
    yield "\n" + table([["score", *head], ["exact", *rates(scores)], macro, *others])
    kinds, errors = scores["errors"], scores["errors_by_type"]
    types = (
        [label, *rates(row), *(errors.get(label, {}).get(kind, 0) for kind in kinds)]
        for label, row in scores["per_type"].items()
    )
    yield "\n" + table([["type", *head, "boundary", "wrong type", "missed", "spurious"], *types])
    yield "\nErrors: " + ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    if confused := confused_types(scores):
        yield "Most often confused: " + ", ".join(f"{gold} as {other} ({count})" for gold, other, count in confused)
