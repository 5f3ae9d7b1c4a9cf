import json
from pathlib import Path

import click

from lowres_ner.cli import options
from lowres_ner.cli.outputs import check_output
from lowres_ner.corpus.reading import read
from lowres_ner.corpus.writing import write
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import write_text
from lowres_ner.workflows.project import project, texts_to_translate


@click.command("project")
@click.argument("file", type=options.PATH)
@click.option("--model", metavar="ID|DIR", help="A transformers translation model.")
@click.option("--source", metavar="CODE", help="The model's code for the corpus's language: en, zho_Hans.")
@click.option("--target", metavar="CODE", help="The model's code for the new language: de, uig_Arab.")
@click.option("--prefix", metavar="TEXT", help="An instruction to put before each text, if the model needs one.")
@click.option(
    "--translations",
    type=options.PATH,
    metavar="FILE",
    help="Your own: TSV, CSV or JSONL, instead of a model.",
)
@click.option("--list", "only_list", is_flag=True, help="Only write the texts to translate, as JSONL.")
@click.option("--lang", metavar="CODE", help="The new language's plugin, for its spelling and suffixes.")
@click.option("--to", default="jsonl", show_default=True, metavar="FORMAT", help="A format of convert.")
@click.option("--out", type=options.PATH, metavar="PATH", help="A file instead of stdout.")
@click.option("--left-out", type=options.PATH, metavar="FILE", help="Save the records left out, as JSONL.")
@options.format_name
@options.force
def command(
    file: Path,
    model: str | None,
    source: str | None,
    target: str | None,
    prefix: str | None,
    translations: Path | None,
    only_list: bool,
    lang: str | None,
    to: str,
    out: Path | None,
    left_out: Path | None,
    format_name: str | None,
    force: bool,
) -> None:
    """Carry a labelled corpus into another language. Records whose entities are not found are left out."""
    if out and left_out and out.resolve() == left_out.resolve():
        raise UsageError("--out and --left-out name the same file. Choose two.")
    for path, written_as in ((out, "jsonl" if only_list else to), (left_out, "jsonl")):
        check_output(path, written_as, filter(None, (file, translations)), force)
    if only_list:
        rows = ({"source": text, "target": ""} for text in texts_to_translate(read(file, format_name)))
        listing = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        return write_text(out, listing) if out else click.echo(listing, nl=False)
    result = project(
        file, model=model, translations=translations, source=source, target=target, prefix=prefix, lang=lang,
        format=format_name,
    )  # fmt: skip
    if left_out:
        write(result.left_out, left_out, force=force)
    if not result.documents:
        raise DataError("no record could be carried over. Check the translations and the languages.", file)
    return write(result.documents, out, to, language=lang, force=force)
