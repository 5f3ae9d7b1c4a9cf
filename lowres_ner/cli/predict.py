from pathlib import Path

import click

from lowres_ner.cli import options


@click.command("predict")
@options.model
@click.argument("files", nargs=-1, type=options.PATH)
@options.format_name
@click.option("--to", default="jsonl", show_default=True, metavar="FORMAT", help="The output's format.")
@click.option("--out", type=options.PATH, help="Write here, not to stdout. A killed job then continues.")
@options.force
def command(
    model: Path, files: tuple[Path, ...], format_name: str | None, to: str, out: Path | None, force: bool
) -> None:
    """Tag FILES and folders, or else stdin. Each line of plain text is a document.

    What cannot be read is reported, the rest is done, and the exit status is 1.
    """
    from lowres_ner.workflows.predict import predict

    if predict(model, files, format=format_name, to=to, out=out, force=force).errors:
        raise SystemExit(1)
