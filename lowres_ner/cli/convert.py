from typing import Any

import click

from lowres_ner.cli import options
from lowres_ner.workflows.convert import convert


@click.command("convert")
@click.argument("file")
@options.to
@click.option("--out", type=options.PATH, metavar="PATH", help="A file (for brat, a folder) instead of stdout.")
@options.format_name
@click.option("--lang", metavar="CODE", help="The language, for its names of types and its direction.")
@click.option("--schema", metavar="NAME|TOML", help="Readable names and colours for the types.")
@options.label_map
@options.script
@options.force
def command(format_name: str | None, **arguments: Any) -> None:
    """Write a corpus in another format. Whatever is left out is listed with its file and line.

    It writes jsonl, conll, label-studio, brat, huggingface, csv, xlsx and html.
    """
    convert(format=format_name, **arguments)
