import re
import runpy
import shutil
import subprocess
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import lowres_ner
from lowres_ner.plugin import RedactedText, Replacement, extractor_for_file, registry

WORD_NAMESPACES = " ".join(
    f'xmlns:{prefix}="http://schemas.{address}"'
    for prefix, address in {
        "w": "openxmlformats.org/wordprocessingml/2006/main",
        "r": "openxmlformats.org/officeDocument/2006/relationships",
        "mc": "openxmlformats.org/markup-compatibility/2006",
        "w14": "microsoft.com/office/word/2010/wordml",
        "x": "example.org/other",
    }.items()
)


@pytest.fixture(scope="session")
def files():
    """Model-written samples, with invented people."""
    return Path(__file__).with_name("files")


@pytest.fixture(scope="session")
def read():
    def one_document(path, lang="und"):
        (document,) = lowres_ner.extract(path, lang)
        return document

    return one_document


@pytest.fixture(scope="session")
def copy_of():
    """The ways to make and check a file's redacted copy, in which each of these phrases is [PERSON-1]."""

    def make(path, *phrases, lang="und"):
        copy, language = extractor_for_file(path, registry.text_extractors.values()).copy, registry.languages.find(lang)
        pattern = re.compile("|".join(map(re.escape, phrases)) or "(?!)")
        texts = [
            RedactedText(page.text, [Replacement(*found.span(), "[PERSON-1]") for found in pattern.finditer(page.text)])
            for page in lowres_ner.extract(path, lang)
        ]
        return SimpleNamespace(
            texts=texts,
            write=lambda keep=(): copy.write(path, language, texts, keep),
            read_back=lambda content: copy.read_back(content, language),
            pictures=lambda: list(copy.pictures(path, language)),
        )

    return make


@pytest.fixture
def write_docx(tmp_path):
    """A body, and parts by their kind, which is also the id of the link to them. Bytes are stored as they are."""

    def write(body, **parts):
        def links(targets):
            rows = (f'<Relationship Id="{kind}" Type="x/{kind}" Target="{name}"/>' for kind, name in targets.items())
            return f"<Relationships>{''.join(rows)}</Relationships>"

        with zipfile.ZipFile(tmp_path / "made.docx", "w") as archive:
            archive.writestr("_rels/.rels", links({"officeDocument": "/word/main.xml"}))
            archive.writestr("word/_rels/main.xml.rels", links({kind: f"{kind}.xml" for kind in parts}))
            for name, xml in {"main": f"<w:body>{body}</w:body>", **parts}.items():
                content = xml if isinstance(xml, bytes) else f"<w:part {WORD_NAMESPACES}>{xml}</w:part>"
                archive.writestr(f"word/{name}.xml", content)
        return tmp_path / "made.docx"

    return write


@pytest.fixture
def draw_pdf(tmp_path):
    """A page of 400 by 300 points from its drawing commands, with Helvetica as /F. `objects` count from 5."""

    def write(commands, page="", resources="", catalog="", fonts="", objects=()):
        font = f"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>{fonts}>>"
        bodies = [
            f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
            "<</Type/Pages/Count 1/Kids[3 0 R]>>",
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 4 0 R/Resources<<{font}{resources}>>{page}>>",
            f"<</Length {len(commands)}>>stream\n{commands}\nendstream",
            *objects,
        ]
        numbered = "".join(f"{number} 0 obj\n{body}\nendobj\n" for number, body in enumerate(bodies, 1))
        (tmp_path / "drawn.pdf").write_text(f"%PDF-1.4\n{numbered}trailer\n<</Root 1 0 R>>\n%%EOF\n", newline="")
        return tmp_path / "drawn.pdf"

    return write


@pytest.fixture(scope="session")
def producers():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[3] / "benchmarks/pdf_producers.py")))


@pytest.fixture(scope="session")
def needs_font():
    def check(name):
        if not shutil.which("fc-list") or not subprocess.check_output(["fc-list", name]):
            pytest.skip(f"the font {name} is not installed")

    return check


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    from lowres_ner_documents.ocr import tesseract

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(tesseract, "installed_packs", tesseract.installed_packs.__wrapped__)


@pytest.fixture
def write_pdf(tmp_path):
    """Pages of (x, y, text), drawn left to right in 10-point glyphs 5 points wide, in any script."""

    def write(*pages, extra=b"", page_keys=b""):
        letters = sorted({letter for page in pages for _, _, text in page for letter in text})
        codes = {letter: 33 + number for number, letter in enumerate(letters)}
        table = "".join(f"<{code:02x}> <{text.encode('utf-16-be').hex()}>\n" for text, code in codes.items())

        def stream(data):
            return b"<</Length %d>>stream\n%s\nendstream" % (len(data), data)

        kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
        objects = [
            b"<</Type/Catalog/Pages 2 0 R>>",
            b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids),
            b"<</Type/Font/Subtype/Type1/BaseFont/Plain/FirstChar 0/LastChar 255/Widths[%s]/ToUnicode 4 0 R>>"
            % (b"500 " * 256),
            stream(f"begincmap {len(codes)} beginbfchar\n{table}endbfchar endcmap".encode()),
        ]
        for page in pages:
            drawn = (f"BT /F 10 Tf {x} {y} Td <{bytes(map(codes.get, t)).hex()}> Tj ET\n" for x, y, t in page)
            objects.append(
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Resources<</Font<</F 3 0 R>>>>"
                b"/Contents %d 0 R%s>>" % (len(objects) + 2, page_keys)
            )
            objects.append(stream(extra + b"\n" + "".join(drawn).encode()))
        data, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            index += b"%010d 00000 n \n" % len(data)
            data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
        size = len(objects) + 1
        data += b"xref\n0 %d\n%strailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (
            size,
            index,
            size,
            len(data),
        )
        (tmp_path / "made.pdf").write_bytes(data)
        return tmp_path / "made.pdf"

    return write
