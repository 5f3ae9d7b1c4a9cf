import json
from collections.abc import Iterator, Mapping
from typing import Any

import click

import lowres_ner
from lowres_ner.cli import options
from lowres_ner.cli.corpus_tables import table


@click.command("evaluate")
@click.argument("gold", type=options.PATH)
@click.option("--model", type=options.PATH, metavar="DIR", help="A run or a model folder to tag GOLD with.")
@click.option("--predictions", type=options.PATH, metavar="FILE", help="Predictions for GOLD's records, in order.")
@click.option("--against", type=options.PATH, help="A second model or predictions file, for a paired test.")
@click.option("--train", type=options.PATH, metavar="FILE", help="The training file, for F1 on unseen entities.")
@click.option("--lang", metavar="CODE", help="The language of --predictions, for its punctuation.  [default: und]")
@options.format_name
@click.option("--report", type=options.PATH, metavar="FILE", help="Write an HTML page with the worst examples.")
@options.force
@options.as_json
def command(format_name: str | None, as_json: bool, **arguments: Any) -> None:
    """Score a model or its predictions against the labelled corpus GOLD."""
    scores = lowres_ner.evaluate(format=format_name, **arguments)
    click.echo(json.dumps(scores, ensure_ascii=False) if as_json else "\n".join(_lines(scores)))


def _lines(scores: Mapping[str, Any]) -> Iterator[str]:
    low, high = scores["interval"]
    yield f"F1 {100 * scores['f1']:.2f} (95% interval {100 * low:.2f} to {100 * high:.2f}; {scores['mode']})"
    if test := scores.get("against"):
        low, high = test["interval"]
        yield (
            f"The other system has F1 {100 * test['f1']:.2f}. Difference {100 * test['difference']:+.2f} "
            f"(95% interval {100 * low:+.2f} to {100 * high:+.2f}), p = {test['p_value']:.4f}"
        )
    overall = [("exact", scores), *((name, scores.get(name)) for name in ("tokens", "lenient", "overlap", "unseen"))]
    for title, rows in (("score", overall), ("type", scores["per_type"].items())):
        body = (
            [name, *(f"{100 * row[key]:.2f}" for key in ("precision", "recall", "f1")), row["support"]]
            for name, row in rows
            if row
        )
        yield "\n" + table([[title, "precision", "recall", "F1", "gold"], *body])
    yield "\nErrors: " + ", ".join(f"{count} {kind}" for kind, count in scores["errors"].items())
    confusion = scores["confusion"]
    yield "\n" + table([["gold \\ predicted", *confusion], *([gold, *row.values()] for gold, row in confusion.items())])
