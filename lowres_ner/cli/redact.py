import json
import sys
from pathlib import Path

import click

from lowres_ner.cli import options


@click.command("redact")
@options.model
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[FILE|FOLDER]...")
@click.option("--types", multiple=True, metavar="A,B", help="The types to hide, in place of all people and places.")
@click.option("--out", type=options.PATH, metavar="DIR", help="Write the texts and a private review page here.")
@options.as_json
@options.format_name
@options.force
def command(
    model: Path,
    paths: tuple[Path, ...],
    types: tuple[str, ...],
    out: Path | None,
    as_json: bool,
    format_name: str | None,
    force: bool,
) -> None:
    """Replace people and places with placeholders, in files or stdin.

    Phone numbers, identity numbers, birth dates and e-mail addresses are always hidden. Some names will be
    missed: read the result before you share it.
    """
    from lowres_ner.workflows.redact import Redaction, as_lines, redact

    def show(redaction: Redaction) -> None:
        if as_json:
            sys.stdout.write(json.dumps(redaction.record(), ensure_ascii=False) + "\n")
        elif out is None:
            sys.stdout.write(as_lines(redaction))

    chosen = ",".join(types).replace(",", " ").split() if types else None
    redact(model, paths, out=out, types=chosen, format=format_name, force=force, each=show)
