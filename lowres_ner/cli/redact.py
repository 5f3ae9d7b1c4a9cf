import json
import sys
from pathlib import Path

import click

from lowres_ner.cli import options


@click.command("redact")
@click.option(
    "--model", "models", required=True, multiple=True, metavar="DIR|HUB_ID", help="A run or a model. May be repeated."
)
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[FILE|FOLDER]...")
@click.option("--out", type=options.PATH, metavar="DIR", help="The folder to share. DIR.private holds the rest.")
@click.option("--hide", multiple=True, type=options.PATH, metavar="FILE", help="Phrases to hide, one a line.")
@click.option("--keep", multiple=True, type=options.PATH, metavar="FILE", help="Phrases to leave visible, one a line.")
@click.option("--case", is_flag=True, help="The files of a folder share their names and placeholders.")
@click.option("--types", multiple=True, metavar="A,B", help="The types to hide besides people, in place of places.")
@options.model_lang
@options.device
@options.as_json
@options.format_name
@click.option("--force", is_flag=True, help="Use an --out that holds other files. They stay.")
def command(
    models: tuple[str, ...],
    paths: tuple[Path, ...],
    out: Path | None,
    hide: tuple[Path, ...],
    keep: tuple[Path, ...],
    case: bool,
    types: tuple[str, ...],
    lang: str | None,
    device: str | None,
    as_json: bool,
    format_name: str | None,
    force: bool,
) -> None:
    """Replace people and places with placeholders, in files or stdin.

    Phone, identity and case numbers, birth dates, e-mail addresses, links and text that no model can read are always
    hidden. Repeating the command adds new files to --out. Some names will be missed: read the result before you
    share it, and correct it with `review`.
    """
    from lowres_ner.workflows.redact import Redaction, redact

    def show(redaction: Redaction) -> None:
        sys.stdout.write(json.dumps(redaction.record(), ensure_ascii=False) + "\n" if as_json else redaction.lines)

    redact(
        models,
        paths or None,
        out=out,
        types=",".join(types).replace(",", " ").split() if types else None,
        hide=hide or None,
        keep=keep or None,
        case=case,
        format=format_name,
        lang=lang,
        device=device,
        force=force,
        each=show if as_json or out is None else None,
    )
