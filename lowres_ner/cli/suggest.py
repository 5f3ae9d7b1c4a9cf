from pathlib import Path

import click

from lowres_ner.cli import options
from lowres_ner.cli.outputs import check_output


@click.command("suggest")
@options.model
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[FILE|FOLDER]...")
@click.option("-n", "n", type=click.IntRange(1), default=100, show_default=True, help="How many to give.")
@click.option("--audit", "auditing", is_flag=True, help="Rank a labelled corpus's likeliest label errors.")
@click.option("--to", default="jsonl", show_default=True, metavar="FORMAT", help="The output's format.")
@click.option("--out", type=options.PATH, help="Write here and not to stdout.")
@options.format_name
@options.force
def command(
    model: Path,
    paths: tuple[Path, ...],
    n: int,
    auditing: bool,
    to: str,
    out: Path | None,
    format_name: str | None,
    force: bool,
) -> None:
    """Pick the sentences most worth labelling next, pre-labelled, the best first."""
    from lowres_ner.corpus.inputs import list_files
    from lowres_ner.corpus.writing import write
    from lowres_ner.tagging.loading import load
    from lowres_ner.workflows.audit import audit
    from lowres_ner.workflows.suggest import suggest

    check_output(out, to, list_files(paths), force)
    tagger = load(model)
    documents = (audit if auditing else suggest)(tagger, paths, n, format=format_name)
    write(documents, out, to, language=tagger.language, schema=tagger.schema, force=force)
