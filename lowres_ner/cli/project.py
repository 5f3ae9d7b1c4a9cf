from pathlib import Path

import click

from lowres_ner.cli import options
from lowres_ner.corpus.reading import read
from lowres_ner.corpus.writing import check_output, write
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import output_file
from lowres_ner.projection.records import texts_to_translate
from lowres_ner.projection.table import blank_translations
from lowres_ner.workflows.project import project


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
@options.to
@click.option("--out", type=options.PATH, metavar="PATH", help="A file instead of stdout.")
@click.option("--left-out", type=options.PATH, metavar="FILE", help="Save the records left out, as JSONL.")
@options.format_name
@options.device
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
    to: str | None,
    out: Path | None,
    left_out: Path | None,
    format_name: str | None,
    device: str | None,
    force: bool,
) -> None:
    """Carry a labelled corpus into another language. Records whose entities are not found are left out."""
    if out and left_out and out.resolve() == left_out.resolve():
        raise UsageError("--out and --left-out name the same file. Choose two.")
    if only_list and (model or translations or left_out):
        raise UsageError("--list only writes the texts to translate. Leave out --model, --translations and --left-out.")
    inputs = [file, translations]
    for path, written_as in ((out, "jsonl" if only_list else to), (left_out, "jsonl")):
        check_output(path, written_as, inputs, [model], force=force)
    if only_list:
        listing = blank_translations(texts_to_translate(read(file, format_name)))
        if not out:
            click.echo(listing, nl=False)
            return
        with output_file(out, inputs, force=force) as scratch:
            scratch.write_text(listing, "utf-8")
        return
    result = project(
        file, model=model, translations=translations, source=source, target=target, prefix=prefix, lang=lang,
        format=format_name, device=device,
    )  # fmt: skip
    if left_out:
        write(result.left_out, left_out, "jsonl", force=force, inputs=inputs)
    if not result.documents:
        raise DataError("no record could be carried over. Check the translations and the languages.", file)
    write(result.documents, out, to, language=lang, force=force, inputs=inputs)
