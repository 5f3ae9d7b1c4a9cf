"""Redacting files: numbered plain texts to hand on, and a private page to check them by."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import STDIN, list_files, read_inputs
from lowres_ner.corpus.writing import refuse_input
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.files import StrPath, printable, refuse_overwrite, staged, write_text
from lowres_ner.redaction.redactor import Redaction, Redactor
from lowres_ner.redaction.review import Reviewed, render_review, reviewed
from lowres_ner.tagging.loading import load
from lowres_ner.tagging.tagger import Tagger

__all__ = ["Redaction", "Redactor", "redact"]

log = logging.getLogger("lowres_ner")
SHARED, PRIVATE = "redacted", "private"
_Input = tuple[str, Iterable[Redaction]]


def redact(
    model: StrPath | Tagger,
    paths: StrPath | Iterable[StrPath] = (),
    *,
    out: StrPath | None = None,
    types: Sequence[str] | None = None,
    format: str | None = None,
    force: bool = False,
    each: Callable[[Redaction], None] | None = None,
) -> None:
    """Redact files and folders, or stdin, into `out`, and hand every document's result to `each`.

    A file that cannot be read is left out, and raises a DataError once the others are done.
    """
    if out is None and each is None:
        raise UsageError("redact needs `out` or `each`. For a text in hand, call Redactor(tagger)(text).")
    named: list[StrPath] = listed(paths)
    files = list_files(named)
    if out is not None:
        _check_folder(Path(out), files, force)
    redactor = Redactor(model if isinstance(model, Tagger) else load(model), types)
    errors: list[str] = []

    def skip(error: LowresNerError) -> None:
        log.error("%s", error)
        errors.append(str(error))

    def results(named: list[Path]) -> Iterator[Redaction]:
        documents = read_inputs(named, redactor.tagger.language, format=format, whole=True, on_error=skip)
        for redaction in redactor.pipe(documents, on_error=skip):
            if each:
                each(redaction)
            yield redaction

    inputs = [(printable(path), results([path])) for path in files] or [(STDIN, results([]))]
    if out is None:
        for _, redactions in inputs:
            for _ in redactions:
                pass
    else:
        _write_folder(Path(out), inputs, errors, redactor.tagger)
    if errors:
        raise DataError(f"{len(errors)} of the inputs could not be redacted, and the output lacks them.")


def as_lines(redaction: Redaction) -> str:
    """The text with a line end, so that the next document starts a line of its own."""
    return redaction.text + ("" if redaction.text.endswith(("\n", "\r")) else "\n")


def _check_folder(out: Path, files: Sequence[Path], force: bool) -> None:
    if out.is_file():
        raise UsageError(f"{out} is a file. Give --out the name of a folder.")
    for target in (out / SHARED, out / PRIVATE / "review.html"):
        refuse_input(target, files)
        refuse_overwrite(target, force)


def _write_folder(out: Path, inputs: Sequence[_Input], errors: list[str], tagger: Tagger) -> None:
    """The files are numbered, since an input's own name often holds the name of a party."""
    files: list[Reviewed] = []
    with staged(out / SHARED) as folder:
        folder.mkdir()
        for number, (source, results) in enumerate(inputs, 1):
            if redactions := list(results):
                name = f"{number:0{max(4, len(str(len(inputs))))}}.txt"
                (folder / name).write_text("".join(map(as_lines, redactions)), encoding="utf-8", newline="")
                files.append(reviewed(name, source, redactions, tagger))
        if errors and not files:
            raise DataError("none of the inputs could be redacted, so nothing was written.")
        (out / PRIVATE).mkdir(mode=0o700, exist_ok=True)
        write_text(out / PRIVATE / "review.html", render_review(files, errors, SHARED))
    log.info(
        "Files: %d. Spans hidden: %d. Doubtful words left: %d.\nNames get missed, so read every text in %s. "
        "Keep that page private: it holds the originals.\nThen share only %s.",
        len(files),
        sum(file.hidden for file in files),
        sum(file.doubtful for file in files),
        out / PRIVATE / "review.html",
        out / SHARED,
    )
