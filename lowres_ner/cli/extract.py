import logging
import sys
from itertools import chain
from pathlib import Path

import click

from lowres_ner.cli import options
from lowres_ner.cli.outputs import check_output
from lowres_ner.corpus.inputs import PLAIN_TEXT, list_files
from lowres_ner.corpus.writing import write
from lowres_ner.errors import LowresNerError
from lowres_ner.files import write_text
from lowres_ner.workflows.extract import extract


@click.command("extract")
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@options.lang
@click.option("--section", metavar="NAME", help="Keep only this part, such as facts.")
@click.option("--start", multiple=True, metavar="PHRASE", help="What opens the section. Repeatable.")
@click.option("--end", multiple=True, metavar="PHRASE", help="What follows the section. Repeatable.")
@click.option("--ocr", is_flag=True, help="Read every PDF page by OCR, whatever text it holds.")
@click.option("--to", default="jsonl", show_default=True, metavar="FORMAT", help="text, or a format of convert.")
@click.option("--out", type=options.PATH, metavar="PATH", help="A file instead of stdout.")
@options.force
def command(
    files: tuple[Path, ...],
    lang: str,
    section: str | None,
    start: tuple[str, ...],
    end: tuple[str, ...],
    ocr: bool,
    to: str,
    out: Path | None,
    force: bool,
) -> None:
    """Get the text of TXT, DOCX, PDF and scanned files, or of folders of them.

    A file or page that gives no text is named, the rest are written, and the exit status is 1.
    """
    failures = []

    def note(error: LowresNerError) -> None:
        failures.append(error)
        logging.getLogger("lowres_ner").error("%s", error)

    check_output(out, "jsonl" if to == PLAIN_TEXT else to, list_files(files), force)
    found = extract(files, lang, section=section, start=start, end=end, ocr=ocr, on_error=note)
    # An earlier output is not replaced by an empty one.
    if first := next(found, None):
        documents = chain([first], found)
        texts = (document.text.rstrip("\r\n") + "\n" for document in documents)
        if to != PLAIN_TEXT:
            write(documents, out, to, language=lang, force=force)
        elif out:
            write_text(out, "".join(texts))
        else:
            sys.stdout.writelines(texts)
    if failures:
        raise SystemExit(1)
