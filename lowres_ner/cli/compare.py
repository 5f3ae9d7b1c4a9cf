import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from lowres_ner.cli import options
from lowres_ner.cli.corpus_tables import table
from lowres_ner.plugin import quote
from lowres_ner.workflows.compare import compare


@click.command("compare")
@click.argument("a", type=options.PATH)
@click.argument("b", type=options.PATH)
@click.option("--lang", metavar="CODE", help="The language, to overlook punctuation at a span's edge.")
@options.format_name
@options.as_json
def command(a: Path, b: Path, lang: str | None, format_name: str | None, as_json: bool) -> None:
    """Compare two annotations of the same texts: the share of A's entities that B confirms, and F1."""
    result = compare(a, b, lang=lang, format=format_name)
    click.echo(json.dumps(result, ensure_ascii=False) if as_json else "\n".join(_lines(result)))


def _row(name: str, scores: dict[str, Any]) -> list[object]:
    rate = "-" if scores["matching_rate"] is None else f"{scores['matching_rate']:.1%}"
    return [name, scores["a"], scores["b"], scores["confirmed"], rate, f"{100 * scores['f1']:.1f}"]


def _entity(side: dict[str, Any]) -> str:
    entity = side["entity"]
    return f"{entity['label']} {quote(entity['text'])}" if entity else "nothing"


def _lines(result: dict[str, Any]) -> Iterator[str]:
    rows = [_row(*item) for item in (*result["per_type"].items(), ("all", result))]
    yield table([["type", "in A", "in B", "confirmed", "matching rate", "F1"], *rows])
    yield f"\n{len(result['differences'])} difference(s) in {result['records']} record(s)."
    for difference in result["differences"]:
        a, b = difference["a"], difference["b"]
        yield f"{a['source']}: A has {_entity(a)}, B has {_entity(b)} ({b['source']})"
