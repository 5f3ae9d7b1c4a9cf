from pathlib import Path

import click

from lowres_ner.cli import options
from lowres_ner.workflows.convert import convert


@click.command("convert")
@click.argument("file", type=options.PATH)
@click.option(
    "--to",
    default="jsonl",
    show_default=True,
    metavar="FORMAT",
    help="jsonl, conll, label-studio, brat, huggingface, csv or html.",
)
@click.option("--out", type=options.PATH, metavar="PATH", help="A file (for brat, a folder) instead of stdout.")
@options.format_name
@click.option("--lang", metavar="CODE", help="The language, for its names of types and its direction.")
@click.option("--schema", metavar="NAME|TOML", help="Readable names and colours for the types.")
@options.force
def command(
    file: Path,
    to: str,
    out: Path | None,
    format_name: str | None,
    lang: str | None,
    schema: str | None,
    force: bool,
) -> None:
    """Write a corpus in another format. Whatever is left out is listed with its file and line."""
    convert(file, to, out, format=format_name, lang=lang, schema=schema, force=force)
