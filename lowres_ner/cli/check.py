import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from lowres_ner.cli import options
from lowres_ner.cli.corpus_tables import counts_table
from lowres_ner.plugin import quote
from lowres_ner.workflows.check import check

SHOWN = 25


@click.command("check")
@click.argument("corpus", nargs=-1)
@options.data
@options.train
@options.valid
@options.test
@click.option("--lang", metavar="CODE", help="The language, for its scripts and word edges.")
@options.format_name
@click.option("--sample", type=click.IntRange(0), default=0, metavar="N", help="Draw N records to review.")
@options.seed
@click.option("--out", type=options.PATH, metavar="FILE", help="Write the sample here as JSONL.")
@options.force
@options.as_json
def command(
    corpus: tuple[str, ...], data: tuple[str, ...], format_name: str | None, as_json: bool, **rest: Any
) -> None:
    """Count a corpus (files, a folder or a data set) and find its faults. Exits with 1 on an error."""
    result = check(*corpus, *data, format=format_name, **rest)
    click.echo(json.dumps(result, ensure_ascii=False) if as_json else "\n".join(_lines(result, rest["out"])))
    if not result["ok"]:
        raise SystemExit(1)


def _place(file: str | None = None, line: int | None = None, **_: object) -> str:
    return "".join(f"{part}:" for part in (file, line) if part)


def _lines(result: dict[str, Any], out: Path | None) -> Iterator[str]:
    parts = list(result["splits"].items())
    yield counts_table([*parts, ("total", result["total"])] if len(parts) > 1 else parts)
    groups: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for finding in result["findings"]:
        groups.setdefault((finding["level"], finding["kind"]), []).append(finding)
    for (level, kind), group in groups.items():
        yield f"\n{level}: {kind} ({len(group)})"
        yield from (f"  {_place(**finding)} {finding['message']}" for finding in group[:SHOWN])
        if len(group) > SHOWN:
            yield f"  and {len(group) - SHOWN} more, which --json lists."
    for record in [] if out else result["sample"]:
        yield f"\n{_place(**record.get('source', {}))}\n  {quote(record['text'], len(record['text']))}"
        yield from (f"    {e['label']}: {quote(e['text'], len(e['text']))}" for e in record["entities"])
    levels = Counter(finding["level"] for finding in result["findings"])
    verdict = "Fail" if levels["error"] else "Warn" if levels["warning"] else "Pass"
    yield f"\n{verdict}: {levels['error']} error(s), {levels['warning']} warning(s)."
