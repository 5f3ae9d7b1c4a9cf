from pathlib import Path

import click

from lowres_ner.cli import options


@click.command("suggest")
@options.model
@click.argument("paths", nargs=-1, type=options.PATH, metavar="[FILE|FOLDER]...")
@click.option("-n", "n", type=click.IntRange(1), default=100, show_default=True, help="How many to give.")
@click.option("--audit", "auditing", is_flag=True, help="Rank a labelled corpus's likeliest label errors.")
@options.model_lang
@options.format_name
@options.to
@click.option("--out", type=options.PATH, help="Write here and not to stdout.")
@options.device
@options.force
def command(
    model: str,
    paths: tuple[Path, ...],
    n: int,
    auditing: bool,
    lang: str | None,
    format_name: str | None,
    to: str | None,
    out: Path | None,
    device: str | None,
    force: bool,
) -> None:
    """Pick the sentences most worth labelling next, pre-labelled, the best first."""
    from lowres_ner.corpus.writing import check_output, write
    from lowres_ner.tagging.loading import load
    from lowres_ner.workflows.audit import audit
    from lowres_ner.workflows.suggest import suggest

    inputs, models = [*paths, lang], [model]
    check_output(out, to, inputs, models, force=force)
    tagger = load(model, lang, device=device)
    documents = (audit if auditing else suggest)(tagger, paths, n, format=format_name)
    write(documents, out, to, language=tagger.language, schema=tagger.schema, force=force, inputs=inputs, models=models)
