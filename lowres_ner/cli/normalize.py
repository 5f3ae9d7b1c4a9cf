import sys

import click

from lowres_ner.cli import options
from lowres_ner.plugin.decoding import decode, numbered_lines
from lowres_ner.workflows.normalize import normalize_lines


@click.command("normalize")
@options.lang
@click.option("--to", metavar="SCRIPT", help="Transliterate into this script: Arab, Cyrl or Latn, say.")
def command(lang: str, to: str | None) -> None:
    """Normalise standard input to standard output, line for line."""
    lines = (line for _, line in numbered_lines(decode(sys.stdin.buffer), "stdin"))
    for line in normalize_lines(lines, lang, to, "stdin"):
        sys.stdout.buffer.write(line.encode())
        sys.stdout.buffer.flush()
