from pathlib import Path

import click

from lowres_ner.cli import options


@click.command("export")
@options.model
@click.option("--out", required=True, type=options.PATH, metavar="DIR", help="The folder to write.")
@options.force
def command(model: Path, out: Path, force: bool) -> None:
    """Write a small ONNX-only model folder to hand on. It tags without torch."""
    from lowres_ner.workflows.export import export

    size = sum(file.stat().st_size for file in export(model, out, force=force).iterdir())
    click.echo(f"{out}: {size / 1e6:.1f} MB")
