import logging
import shlex
from pathlib import Path

import click

from lowres_ner.cli.options import PATH
from lowres_ner.workflows.new_language import new_language


@click.command("new-language")
@click.argument("code")
@click.option("--name", required=True, metavar="NAME", help="The language's name, such as Amharic.")
@click.option(
    "--script",
    required=True,
    multiple=True,
    metavar="SCRIPT",
    help="Its ISO 15924 code, such as Ethi. Repeat it for more scripts, the usual one first.",
)
@click.option("--out", required=True, type=PATH, metavar="DIR", help="A new or empty folder.")
def command(code: str, name: str, script: tuple[str, ...], out: Path) -> None:
    """Write an installable plugin package for the language with this ISO 639 CODE."""
    folder = shlex.quote(str(new_language(code, name, script, out).resolve()))
    logging.getLogger("lowres_ner").info(
        "Wrote the package. Install and test it with:\n  pip install -e %s pytest\n  pytest %s",
        folder,
        folder,
    )
