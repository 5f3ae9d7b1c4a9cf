import sys
from itertools import chain
from pathlib import Path

import click

from lowres_ner.cli import options
from lowres_ner.corpus.inputs import PLAIN_TEXT
from lowres_ner.corpus.sinks import ErrorLog
from lowres_ner.corpus.writing import check_output, write
from lowres_ner.files import output_file
from lowres_ner.workflows.extract import extract


@click.command("extract")
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@options.lang
@click.option("--section", metavar="NAME", help="Keep only this part, such as facts.")
@click.option("--start", multiple=True, metavar="PHRASE", help="What opens the section. Repeatable.")
@click.option("--end", multiple=True, metavar="PHRASE", help="What follows the section. Repeatable.")
@click.option("--ocr", is_flag=True, help="Read every PDF page by OCR, whatever text it holds.")
@click.option("--to", metavar="FORMAT", help="text, or a format of convert.  [default: as for convert]")
@click.option("--out", type=options.PATH, metavar="PATH", help="A file instead of stdout.")
@options.force
def command(
    files: tuple[Path, ...],
    lang: str,
    section: str | None,
    start: tuple[str, ...],
    end: tuple[str, ...],
    ocr: bool,
    to: str | None,
    out: Path | None,
    force: bool,
) -> None:
    """Get the text of PDF, Word, HTML, mail and scanned files, or of folders of them.

    A file or page that gives no text is named, the rest are written, and the exit status is 1.
    """
    errors = ErrorLog()
    check_output(out, "jsonl" if to == PLAIN_TEXT else to, files, force=force)
    found = extract(files, lang, section=section, start=start, end=end, ocr=ocr, on_error=errors)
    # An earlier output is not replaced by an empty one.
    if first := next(found, None):
        documents = chain([first], found)
        texts = (document.text.rstrip("\r\n") + "\n" for document in documents)
        if to != PLAIN_TEXT:
            write(documents, out, to, language=lang, force=force, inputs=files)
        elif out:
            with output_file(out, files, force=force) as scratch, scratch.open("wb") as file:
                file.writelines(map(str.encode, texts))
        else:
            sys.stdout.writelines(texts)
    if errors.messages:
        raise SystemExit(1)
