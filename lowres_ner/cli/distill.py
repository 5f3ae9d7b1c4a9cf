from typing import Any

import click

from lowres_ner.cli import options
from lowres_ner.cli.run import summarise


@click.command("distill")
@options.model
@options.model_lang
@click.option(
    "--data", required=True, multiple=True, metavar="NAME|FOLDER|FILE", help="The corpus that the teacher learned from."
)
@options.label_map
@options.text
@options.settings
@click.option("--seed", type=int, help="Random seed.  [default: the teacher's]")
@click.option("--out", required=True, type=options.PATH, metavar="DIR", help="The student's run folder.")
@options.device
@options.force
def command(settings: tuple[str, ...], **arguments: Any) -> None:
    """Teach a tiny student. --set model.layers=N makes it of the teacher's first N layers instead."""
    from lowres_ner.plugin.recipes import parse_settings
    from lowres_ner.workflows.distill import distill

    summarise(distill(settings=parse_settings(settings), **arguments))
