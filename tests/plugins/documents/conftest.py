import runpy
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest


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
    from lowres_ner_documents import tesseract

    monkeypatch.setenv("PATH", str(tmp_path))
    tesseract.installed_packs.cache_clear()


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
