from typing import Any

import click

from lowres_ner.cli import options


@click.command("export")
@options.model
@click.option("--out", required=True, type=options.PATH, metavar="DIR", help="The folder to write.")
@click.option("--keep-names", is_flag=True, help="Keep the lists of people that --names gave the model.")
@click.option("--push", metavar="OWNER/NAME", help="Upload the export to this private repository on the Hub.")
@click.option("--public", is_flag=True, help="With --push, make the repository public.")
@options.force
def command(**arguments: Any) -> None:
    """Write a small model folder to hand on. It tags without torch."""
    from lowres_ner.workflows.export import export

    folder = export(**arguments)
    click.echo(f"{folder}: {sum(file.stat().st_size for file in folder.rglob('*') if file.is_file()) / 1e6:.1f} MB")
