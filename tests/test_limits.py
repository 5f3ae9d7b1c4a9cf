"""Past a limit there is one error, and below it the work fits. Both under a cap on memory and processor time."""

import gzip
import io
import json
import struct
import sys
import zipfile
import zlib

import pytest

resource = pytest.importorskip("resource")
MEGA = 1_000_000
WEBANNO = "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.NamedEntity|value\n"


def packed(piece, times, start=b""):
    """The unpacked spaces at its end keep it within the limit on how well a file may pack."""
    return gzip.compress(start) + gzip.compress(piece) * times + gzip.compress(b" " * 7 * MEGA, 0)


def docx(*pieces, part="a.xml"):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("_rels/.rels", f'<R><R Type="x/officeDocument" Target="{part}"/></R>')
        with archive.open(part, "w") as body:
            body.writelines(pieces)
    return stream.getvalue()


def stream(data, keys=b""):
    return b"<</Length %d%s>>stream\n%s\nendstream" % (len(data), keys, data)


def pdf(*objects, page=b"/MediaBox[0 0 99 99]", pages=1):
    """The first object is the page's content, number 4. Readers mend the missing index."""
    font = b"/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    named = b"".join(b"/X%d %d 0 R" % (number, number) for number in range(5, 4 + len(objects)))
    start = (
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[3 0 R]>>" % pages,
        b"<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<<%s/XObject<<%s>>>>%s>>" % (font, named, page),
    )
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate((*start, *objects), 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n"


def deflated(megabytes):
    packer = zlib.compressobj()
    first, more = (packer.compress(b" " * MEGA) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + more * (megabytes - 1)


def png(side):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">II5B", side, side, 8, 6, 0, 0, 0)) + chunk(b"IDAT")


def nested_forms():
    keys = b"/Subtype/Form/BBox[0 0 9 9]"
    return pdf(stream(b"/X5 Do"), *(stream(b"/X%d Do " % n * 99, keys) for n in range(6, 11)), stream(b"q Q", keys))


def long_spans():
    return json.dumps({"text": "a" * MEGA, "entities": [[n, MEGA, "X"] for n in range(9999)]}).encode()


def joined_sentences():
    rows = (f"#Text=a\n{n}-1\t{n * 9999}-{n * 9999 + 1}\ta\tX[1]\n" for n in range(1, 9999))
    return (WEBANNO + "".join(rows)).encode()


@pytest.fixture
def capped(process, tmp_path, monkeypatch):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    def run(name, content):
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
        (tmp_path / "a.txt").write_text("a" * MEGA)
        (tmp_path / name).write_bytes(content)
        command = ("extract", "--lang", "und") if name.endswith(("docx", "pdf", "png")) else ("convert", "--to=jsonl")
        child = process(*command, tmp_path / name, preexec_fn=cap)
        return (*child.communicate(), child.returncode)

    return run


def xlsx(*rows, strings=b""):
    from openpyxl import Workbook

    Workbook().save(empty := io.BytesIO())
    main = b' xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    with zipfile.ZipFile(empty) as archive:
        parts = {name: [archive.read(name)] for name in archive.namelist()}
    listed = b'<Override PartName="/xl/strings.xml" ContentType="%s"/><Override' % kind
    parts["[Content_Types].xml"] = [parts["[Content_Types].xml"][0].replace(b"<Override", listed, 1)]
    parts["xl/strings.xml"] = [b"<sst%s><si><t>%s</t></si></sst>" % (main, strings)]
    parts["xl/worksheets/sheet1.xml"] = [b"<worksheet%s><sheetData>" % main, *rows, b"</sheetData></worksheet>"]
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                part.writelines(pieces)
    return stream.getvalue()


def parquet(token, times):
    """One row whose tokens are all the same, which Parquet stores once."""
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    tokens = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int8()), times), [token])
    table = pa.table({"tokens": pa.ListArray.from_arrays([0, times], tokens)})
    pq.write_table(table, stream := io.BytesIO(), store_schema=False)
    return stream.getvalue()


HEADINGS = b'<row><c t="str"><v>word</v></c><c t="str"><v>tag</v></c></row>'
UNPACKS = "unpacks to over 64,000,000 bytes"
PAST = {
    "packed.xlsx": (lambda: xlsx(*[b" " * MEGA] * 65), UNPACKS),
    "strings.xlsx": (lambda: xlsx(b'<row><c t="s"><v>0</v></c></row>' * 9999, strings=b"a" * MEGA), UNPACKS),
    "tall.xlsx": (lambda: xlsx(HEADINGS, b'<row r="99999999999"/>'), "a sheet has over 1,048,576 rows"),
    "strings.parquet": (lambda: parquet("a" * MEGA, 9999), UNPACKS),
    "values.parquet": (lambda: parquet("a", 9 * MEGA), UNPACKS),
    "packed.spacy": (lambda: deflated(2000), "unpacks to over"),
    "gliner.json": (
        lambda: json.dumps({"tokenized_text": ["a" * MEGA], "ner": [[0, 0, "X"]] * 9999}).encode(),
        "cover over",
    ),
    "line.jsonl.gz": (lambda: packed(b"a" * MEGA, 101, b'{"text": "'), ":1: this line has over 100,000,000 characters"),
    "whole.json.gz": (lambda: packed(b'{"a": 1}, ' * 10**5, 501, b"["), "may have 500,000,000 characters"),
    "ratio.gz": (lambda: gzip.compress(b"a" * MEGA) * 200, "unpacks to over 64,000,000 bytes"),
    "deep.jsonl": (lambda: b'{"text": "a", "b": ' + b"[" * MEGA, ":1: this record is nested over 100 levels"),
    "long.conll": (lambda: b"a O\n" * (5 * MEGA + 1), ":1: this document has over 5,000,000 tokens"),
    "wide.conll.gz": (lambda: packed(b"abc" * 9999 + b" O\n", 40_000), ":1: this document has over 20,000,000 char"),
    "wide.csv.gz": (lambda: packed(b"abc" * 9999 + b",O\n", 40_000, b"word,tag\n"), ":2: this document has over 20,"),
    "long.iob": (lambda: b"a|O b|O\n" + b"ab|O " * 9 * MEGA, ":2: this document has over 5,000,000 tokens"),
    "spans.jsonl": (long_spans, ":1: these spans cover over 100,000,000 characters"),
    "a.ann": (lambda: b"T1\tX 0 999999\n" * 9999, ": these spans cover over 100,000,000 characters"),
    "joined.tsv": (joined_sentences, ":3: this document has over 20,000,000 characters"),
    "packed.docx": (lambda: docx(*[b" " * MEGA] * 201, part="a.bin"), "unpacks to over 200,000,000 bytes"),
    "long.docx": (lambda: docx(b"<p><t>", *[b"a " * MEGA] * 11), "this document has over 20,000,000 characters"),
    "deep.docx": (lambda: docx(b"<p>" * MEGA), "nested over 250 levels"),
    "entity.docx": (lambda: docx(b'<!DOCTYPE p [<!ENTITY a "b">]><p><t>&a;</t></p>'), "not a whole DOCX file"),
    "packed.pdf": (lambda: pdf(stream(deflated(2000), b"/Filter/Fl")), "page 1: it unpacks to over 50,000,000 bytes"),
    "twice.pdf": (lambda: pdf(stream(zlib.compress(deflated(2000)), b"/Filter[/Fl/Fl]")), "page 1: it unpacks to"),
    "glyphs.pdf": (lambda: pdf(stream(b"BT /F 9 Tf (%s) Tj ET" % (b"a" * 9 * MEGA))), "over 200,000 glyphs"),
    "forms.pdf": (nested_forms, "page 1: it draws over 100,000 forms"),
    "circular.pdf": (
        lambda: pdf(stream(b"/X5 Do"), stream(b"/X5 Do " * 9, b"/Subtype/Form/BBox[0 0 9 9]")),
        "drawing it takes too much memory or time",
    ),
    "pages.pdf": (lambda: pdf(stream(b""), pages=20_001), "it has over 20,000 pages"),
    "picture.pdf": (
        lambda: pdf(stream(b"/X5 Do"), stream(b"a", b"/Subtype/Image/Width 20000/Height 20000/ColorSpace/DeviceGray")),
        "a picture of over 150,000,000 pixels",
    ),
    "large.png": (lambda: png(13_000), "a picture of over 150,000,000 pixels"),
    "larger.png": (lambda: png(99_000), "a picture of over 150,000,000 pixels"),
}


@pytest.mark.parametrize("name", PAST)
def test_a_file_past_a_limit_gets_one_error(capped, name):
    make, complaint = PAST[name]
    out, errors, code = capped(name, make())
    (error,) = errors.splitlines()
    assert code == 1
    assert name in error
    assert complaint in error
    assert len(out) < 999


def test_a_page_of_any_shape_is_drawn_within_the_memory(capped):
    _, errors, _ = capped("a.pdf", pdf(stream(b""), page=b"/MediaBox[0 0 999999999999.0 0.001]"))
    assert "page 1: this page is blank" in errors


def test_pages_that_fail_alike_are_named_as_a_range(capped):
    _, errors, _ = capped("a.pdf", pdf(stream(b""), pages=999))
    assert "no text from pages 2-999: " in errors


MANY = 100_000
WITHIN = {
    "a.jsonl": lambda: json.dumps({"text": "ab " * MANY, "label": [[3 * n, 3 * n + 2, "X"] for n in range(MANY)]}),
    "a.conll": lambda: "# sent_id = 1\n" + "ab B-X\n" * MANY,
    "a.json": lambda: json.dumps({"tokenized_text": ["ab"] * MANY, "ner": [[n, n, "X"] for n in range(MANY)]}),
    "a.csv": lambda: f"tokens\tner_tags\n{['ab'] * MANY}\t{['B-X'] * MANY}\n",
    "a.ann": lambda: "".join(f"T{n}\tX {n} {n + 1}\ta\n" for n in range(MANY)),
    "a.tsv": lambda: f"{WEBANNO}#Text={'a' * MANY}\n" + "".join(f"1-{n}\t{n}-{n + 1}\ta\tX\n" for n in range(MANY)),
}


@pytest.mark.parametrize("name", WITHIN)
def test_one_document_may_have_very_many_entities(capped, name):
    out, errors, _ = capped(name, WITHIN[name]().encode())
    assert (errors, len(json.loads(out)["entities"])) == ("", MANY)


def test_a_page_may_hold_a_long_ruled_table(capped):
    cell = b"%d %d m %d %d l S BT /F 9 Tf %d %d Td (cell) Tj ET\n"
    cells = (cell % (x, y, x, y + 12, x + 2, y + 2) for y in range(12_000, 0, -12) for x in range(0, 440, 22))
    out, errors, _ = capped("a.pdf", pdf(stream(b"".join(cells)), page=b"/MediaBox[0 0 500 12100]"))
    assert (errors, json.loads(out)["text"].split()) == ("", ["cell"] * 20_000)
