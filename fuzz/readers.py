"""Fuzz one reader with atheris: python fuzz/readers.py TARGET FOLDER SECONDS

Each new kind of fault is saved in FOLDER with its traceback, and the run goes on. FOLDER/summary.json counts them.
"""

import io
import logging
import os
import random
import re
import resource
import signal
import sys
import time
import traceback
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["lowres_ner", "lowres_ner_formats", "lowres_ner_documents"]):
    from seeds import seeds

    import lowres_ner
    import lowres_ner_documents.markup.html
    import lowres_ner_documents.markup.mail
    import lowres_ner_documents.markup.odt
    import lowres_ner_documents.markup.rtf
    import lowres_ner_documents.pdf.reading
    import lowres_ner_documents.word.reading  # noqa: F401
    from lowres_ner.files import write_json
    from lowres_ner.plugin import registry
    from lowres_ner.text import Document

    list(registry.formats)  # This imports their modules.

CPU_SECONDS, MEMORY = 5, 2 * 2**30
# Readers that share their parsing share a target. None lets the file's shape pick one.
TARGETS: dict[str, tuple[str | None, ...]] = {
    "jsonl": ("jsonl", "doccano", "doccano-utf16", "tab", "spacy-annotator"),
    "label-studio": ("label-studio",),
    "huggingface": ("huggingface", "spacy-json", "gliner"),
    "conll": ("conll", "spacy-iob"),
    "conllu": ("conllu",),
    "csv": ("csv",),
    "xlsx": ("xlsx",),
    "parquet": ("parquet",),
    "arrow": ("datasets",),
    "brat": ("brat",),
    "webanno": ("webanno",),
    "text": (None,),
    "docx": (),
    "pdf": (),
    "rtf": (),
    "html": (),
    "eml": (),
    "fodt": (),
}
ZIP_PARTS = {
    "docx": ("_rels/.rels", "word/_rels/main.xml.rels", "word/main.xml", "word/notes.xml"),
    "xlsx": ("[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/sheet.xml"),
}
ODD_VALUES = rb'null true -1 0 1e999 1.5 99999999999999999999 "" [] {} [[]] [null] "\ud800" "\u0000" "\n"'.split()


class Hang(BaseException):
    """Not an Exception, so that no reader can take it for a damaged file."""


def _hang(*_: object) -> None:
    raise Hang


def mutate(data: bytes, size: int, seed: int) -> bytes:
    """Half of the changes swap a whole value or word, which leaves the syntax around it whole."""
    chance = random.Random(seed)
    parts = re.findall(rb'"[\w-]*"|[\w\x80-\xff.]+|.', data, re.DOTALL)
    if not parts or chance.random() < 0.5:
        return bytes(atheris.Mutate(data, size))
    parts[chance.randrange(len(parts))] = chance.choice(chance.choice([parts, ODD_VALUES]))
    return b"".join(parts)[:size]


def saved(target: str, data: bytes, folder: Path) -> Path:
    path = folder / ("a.ann" if target == "brat" else "a.txt" if TARGETS[target] else f"a.{target}")
    if target == "brat":
        text, _, data = data.partition(b"\f")
        path.with_suffix(".txt").write_bytes(text)
    elif target in ZIP_PARTS and not data.startswith(b"PK"):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, part in zip(ZIP_PARTS[target], data.split(b"\f"), strict=False):
                archive.writestr(name, part)
        data = packed.getvalue()
    path.write_bytes(data)
    return path


def readings(target: str, path: Path) -> Iterator[Iterator[Document]]:
    for format in TARGETS[target]:
        yield lowres_ner.read(path, format, keep_going=True)
    yield lowres_ner.read_inputs([path], "ug", format=next(iter(TARGETS[target]), None), on_error=lambda _: None)


def check(documents: list[Document], copy: Path) -> None:
    for document in documents:
        edges = [0, *(edge for token in document.tokens or () for edge in token), len(document.text)]
        assert all(left <= right for left, right in pairwise(edges)), "tokens are out of order"
        assert all(span.text == document.text[span.start : span.end] for span in document.entities)
    for format in ("conll", "label-studio", "jsonl"):
        lowres_ner.write(documents, stream := io.StringIO(), format)
        copy.write_bytes(stream.getvalue().encode())
    assert not documents or list(lowres_ner.read(copy, "jsonl")) == documents, "JSONL reads back otherwise"


def main(target: str, out: Path, seconds: int) -> None:
    (scratch := out / "scratch").mkdir(parents=True, exist_ok=True)
    findings: dict[str, int] = {}
    executions, began, told = 0, time.monotonic(), 0

    def attempt(data: bytes) -> None:
        for reading in readings(target, saved(target, data, scratch)):
            documents: list[Document] = []
            with suppress(lowres_ner.LowresNerError):
                documents.extend(reading)
            check(documents, scratch / "copy.jsonl")

    def test(data: bytes) -> None:
        nonlocal executions, told
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            attempt(data)
        except (Exception, Hang) as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            place = [frame for frame in traceback.extract_tb(error.__traceback__) if "site-" not in frame.filename][-1]
            kind = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            findings[kind] = findings.get(kind, 0) + 1
            if findings[kind] == 1:
                (out / f"{kind}.input").write_bytes(data)
                (out / f"{kind}.log").write_text(traceback.format_exc(), errors="backslashreplace")
        signal.setitimer(signal.ITIMER_PROF, 0)
        executions += 1
        # libFuzzer ends the process itself, so the summary is kept fresh.
        if (elapsed := round(time.monotonic() - began)) > told:
            told, used = elapsed, round(time.process_time())
            summary = {"seconds": elapsed, "cpu_seconds": used, "executions": executions, "findings": findings}
            write_json(out / "summary.json", summary)

    (corpus := out / "corpus").mkdir(exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
        if target in ZIP_PARTS:
            (corpus / f"packed-{number}").write_bytes(saved(target, seed, scratch).read_bytes())
    (scratch / "labels.txt").write_text("O\nB-X\nI-X\n")
    os.environ["PATH"] = ""  # Tesseract is slow, and not ours.
    signal.signal(signal.SIGPROF, _hang)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    flags = [f"-max_total_time={seconds}", "-max_len=4096", "-rss_limit_mb=0", f"-artifact_prefix={out}/"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], test, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    logging.disable()
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
