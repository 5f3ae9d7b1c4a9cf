from pathlib import Path
from typing import Any

import click

from lowres_ner.cli import options


@click.command("predict")
@options.model
@click.argument("files", nargs=-1, type=options.PATH)
@options.model_lang
@options.format_name
@options.to
@click.option("--out", type=options.PATH, help="Write here, not to stdout. A killed job then continues.")
@options.device
@options.force
def command(files: tuple[Path, ...], format_name: str | None, **arguments: Any) -> None:
    """Tag FILES and folders, or else stdin. Each line of plain text is a document.

    What cannot be read is reported, the rest is done, and the exit status is 1.
    """
    from lowres_ner.workflows.predict import predict

    if predict(files=files or None, format=format_name, **arguments).errors:
        raise SystemExit(1)
