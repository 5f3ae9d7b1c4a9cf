"""Three unrelated programs that make PDFs, for the benchmark and the tests.

Each takes samples (paragraphs with a font and an alignment) and writes one PDF for each of them.
"""

import shutil
import subprocess
from dataclasses import dataclass
from html import escape
from pathlib import Path

import docx
import pypdfium2
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt

PROGRAMS = {"libreoffice": "soffice", "chromium": "chromium", "cairo": "pango-view"}
BREAK = "NEXTSAMPLE"


@dataclass
class Sample:
    name: str
    paragraphs: list[str]
    font: str
    rtl: bool = True
    justify: bool = False
    layout: str = "plain"
    """Or "columns", or "table" (a paragraph a cell, two cells a row). Cairo has neither."""


def missing(producer: str) -> str | None:
    return None if shutil.which(PROGRAMS[producer]) else f"{PROGRAMS[producer]} is not installed"


def produce(producer: str, samples: list[Sample], folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{sample.name}.pdf" for sample in samples]
    {"libreoffice": _libreoffice, "chromium": _chromium, "cairo": _cairo}[producer](samples, paths)
    return paths


def _run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True, capture_output=True, timeout=300)


def _element(tag: str, **values: str):
    return OxmlElement(tag, {qn(f"w:{key}"): value for key, value in values.items()})


def _libreoffice(samples: list[Sample], paths: list[Path]) -> None:
    for sample, path in zip(samples, paths, strict=True):
        document = docx.Document()
        if sample.layout == "table":
            table = document.add_table(len(sample.paragraphs) // 2, 2, "Table Grid")
            if sample.rtl:
                table._tbl.tblPr.append(_element("w:bidiVisual"))
            slots = [cell.paragraphs[0] for row in table.rows for cell in row.cells]
        else:
            slots = [document.add_paragraph() for _ in sample.paragraphs]
        if sample.layout == "columns":
            section = document.sections[0]._sectPr
            section.find(qn("w:cols")).set(qn("w:num"), "2")
            if sample.rtl:
                section.append(_element("w:bidi"))
        for paragraph, text in zip(slots, sample.paragraphs, strict=True):
            if sample.rtl:
                paragraph._p.get_or_add_pPr().append(_element("w:bidi"))
            if sample.justify:
                paragraph._p.get_or_add_pPr().append(_element("w:jc", val="both"))
            run = paragraph.add_run(text)
            run.font.name, run.font.size = sample.font, Pt(12)
            run._r.rPr.rFonts.set(qn("w:cs"), sample.font)
            run._r.rPr.append(_element("w:szCs", val="24"))
        document.save(path.with_suffix(".docx"))
    folder = paths[0].parent
    profile = f"-env:UserInstallation={(folder / 'profile').resolve().as_uri()}"
    sources = [path.with_suffix(".docx") for path in paths]
    _run("soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, *sources)


def _html(sample: Sample) -> str:
    texts = [escape(text) for text in sample.paragraphs]
    body = "".join(f"<p>{text}</p>" for text in texts)
    if sample.layout == "table":
        rows = "".join(f"<tr><td>{a}<td>{b}" for a, b in zip(texts[::2], texts[1::2], strict=True))
        body = f"<table border=1 cellpadding=4 style='border-collapse:collapse'>{rows}</table>"
    style = f"font:12pt '{sample.font}';text-align:{'justify' if sample.justify else 'start'}"
    style += ";columns:2" * (sample.layout == "columns")
    return (
        f'<div dir={"rtl" if sample.rtl else "ltr"} style="{style}">{body}</div>'
        f'<p style="break-before:page;break-after:page">{BREAK}</p>'
    )


def _chromium(samples: list[Sample], paths: list[Path]) -> None:
    """The browser starts slowly, so it prints everything at once, and the pages are then dealt out."""
    folder = paths[0].parent.resolve()
    page = folder / "all.html"
    page.write_text("<!doctype html><meta charset=utf-8>" + "".join(map(_html, samples)), encoding="utf-8")
    _run(
        "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
        "--no-pdf-header-footer", f"--user-data-dir={folder / 'profile'}",
        f"--print-to-pdf={folder / 'all.pdf'}", page.as_uri(),
    )  # fmt: skip
    with pypdfium2.PdfDocument(folder / "all.pdf") as whole:
        ends = [n for n, sheet in enumerate(whole) if BREAK in sheet.get_textpage().get_text_range()]
        for path, before, end in zip(paths, [-1, *ends[:-1]], ends, strict=True):
            with pypdfium2.PdfDocument.new() as part:
                part.import_pages(whole, list(range(before + 1, end)))
                part.save(path)


def _cairo(samples: list[Sample], paths: list[Path]) -> None:
    for sample, path in zip(samples, paths, strict=True):
        source = path.with_suffix(".txt")
        source.write_text("\n\n".join(sample.paragraphs), encoding="utf-8")
        options = ["--justify"] * sample.justify + ["--rtl", "--no-auto-dir"] * sample.rtl
        _run(
            "pango-view", "-q", f"--font={sample.font} 12", "--dpi=72", "--width=450", "--margin=60",
            "--wrap=word-char", *options, "-o", path, source,
        )  # fmt: skip
