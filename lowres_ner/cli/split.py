import json
import re
from pathlib import Path

import click

from lowres_ner.cli import options
from lowres_ner.cli.corpus_tables import counts_table
from lowres_ner.workflows.split import split


@click.command("split")
@click.argument("file", type=options.PATH)
@click.option("--out", required=True, type=options.PATH, metavar="DIR", help="The folder for the three files.")
@click.option("--ratio", default="8:1:1", show_default=True, help="Training, validation and test shares.")
@options.seed
@click.option("--to", default="jsonl", show_default=True, metavar="FORMAT", help="The format to write.")
@options.format_name
@click.option("--lang", metavar="CODE", help="The language, if its script is written without spaces.")
@options.force
@options.as_json
def command(
    file: Path,
    out: Path,
    ratio: str,
    seed: int,
    to: str,
    format_name: str | None,
    lang: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Split a corpus. A record keeps its part as the corpus grows, and a source document stays together."""
    try:
        shares = [float(share) for share in re.split("[:,/]", ratio)]
    except ValueError:
        raise click.BadParameter("write it like 8:1:1.", param_hint="--ratio") from None
    counts = split(file, out, ratio=shares, seed=seed, to=to, format=format_name, lang=lang, force=force)
    click.echo(json.dumps(counts, ensure_ascii=False) if as_json else counts_table(list(counts.items())))
