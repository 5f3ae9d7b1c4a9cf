from typing import Any

import click

from lowres_ner.cli import options
from lowres_ner.cli.run import summarise


@click.command("distill")
@options.model
@click.option("--data", required=True, metavar="NAME|FOLDER|FILE", help="The corpus that the teacher learned from.")
@options.text
@options.settings
@click.option("--seed", type=int, help="Random seed.  [default: the teacher's]")
@click.option("--out", required=True, type=options.PATH, metavar="DIR", help="The student's run folder.")
@options.force
def command(settings: tuple[str, ...], **arguments: Any) -> None:
    """Teach a student with a quarter of the model's layers, or --set model.layers=N of them."""
    from lowres_ner.plugin.recipes import parse_setting
    from lowres_ner.workflows.distill import distill

    summarise(distill(settings=dict(map(parse_setting, settings)), **arguments))
