import base64
import gzip
import random
import zipfile
from email.message import EmailMessage

import pytest

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner.plugin import extractor_for_content, registry
from lowres_ner_documents import flow

SENTENCE = "گۇۋاھچى ئابدۇللا قادىر قەشقەر شەھىرىدە گۇۋاھلىق بەردى."
ROWS = [["Name", "Born"], ["Dolma", "2012"]]


def odt(body, styles="", masters=""):
    """A flat OpenDocument file."""
    return (
        '<?xml version="1.0"?><office:document xmlns:office="o" '
        'office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<automatic-styles>{styles}</automatic-styles><master-styles>{masters}</master-styles>"
        f"<body><text>{body}</text></body></office:document>"
    )


def odt_span(properties):
    style = f'<style name="A" family="text"><text-properties {properties}/></style>'
    return odt(
        '<p>Dolma<span style-name="B">Tashi</span></p>', style + '<style name="B" family="text" parent-style-name="A"/>'
    )


def rtf(body):
    return r"{\rtf1\ansi{\colortbl;\red255\green255\blue255;\red0\green0\blue0;}{\info{\author Tashi}}" + body + "}"


def page(body, sheet=""):
    return f"<!doctype html><title>Tashi</title><style>{sheet}</style><!-- Tashi --><p>Dolma</p>{body}"


def mail(plain, html=None):
    message = EmailMessage()
    message["From"], message["Subject"], message["X-Note"] = "ئەركىن <a@example.org>", "گۇۋاھلىق", "Tashi"
    message.set_content(plain, cte="base64")
    if html:
        message.add_alternative(html, "html", cte="quoted-printable")
    return message


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


HIDDEN = [
    *map(odt_span, ['display="none"', 'color="#ffffff"', 'background-color="#000000"', 'font-size="1pt"']),
    odt("<p>Dol<annotation><p>Tashi</p></annotation>ma</p>"),
    odt("<tracked-changes><changed-region><deletion><p>Tashi</p></deletion></changed-region></tracked-changes><p>Dolma</p>"),
    odt('<p>Dolma</p><section display="none"><p>Tashi</p></section>'),
    odt('<p>Dolma</p><p><hidden-paragraph is-hidden="true"/>Tashi</p>'),
    *(rtf(f"Dol{{{how} Tashi}}ma") for how in [r"\v", r"\cf1", r"\highlight2", r"\fs2", r"\deleted", r"\*\annotation"]),
    rtf(r"Dol\v Tashi\v0 ma"),
    *(
        page(f'<div style="{style}"><b>Tashi</b></div>')
        for style in [
            "display:none", "visibility:hidden", "opacity:0", "font-size:0", "color:#fff", "color:transparent",
            "background:black", "background:rgb(9,99,9);color:#096309", "position:absolute;left:-9999px",
            "height:0;overflow:hidden", "clip:rect(0,0,0,0)", "mso-element:comment-list",
        ]
    ),
    page("<p hidden>Tashi"),
    page("<del>Tashi</del>"),
    page("<div class=a><p style='display:block'>Tashi</div>", "@media screen { .a > p { display: none !important } }"),
    page("<details>Tashi</details><font color=white>Tashi</font>"),
]  # fmt: skip


@pytest.mark.parametrize("content", HIDDEN, ids=range(len(HIDDEN)))
def test_text_that_a_reader_cannot_see_is_left_out_with_a_note(saved, read, content):
    document = read(saved(content))
    assert document.text == "Dolma"
    assert "left out" in document.meta["notes"][0]


@pytest.mark.parametrize(
    "content",
    [
        page("<p style='color:white;background:navy'>left"),
        page("<div style='font-size:0'><p style='font-size:9pt'>left</div>"),
        page("<p class=a>left<script>Tashi</script>", "@media print { .a { display: none } }"),
        page("</body></html>left"),
        rtf(r"Dolma\par\pard\cbpat2\cf1 left"),
        rtf(r"Dolma{\footnote left}"),
        odt("<p>Dolma</p>", masters='<master-page name="Standard"><header><p>left</p></header></master-page>'),
        odt("<p>Dolma<note><note-citation>1</note-citation><note-body><p>left</p></note-body></note></p>"),
    ],
)
def test_text_that_is_shown_is_read(saved, read, content):
    document = read(saved(content))
    assert (document.text, document.meta) == ("Dolma\nleft", {})


@pytest.mark.parametrize("name", ["judgment.odt", "judgment.rtf"])
@pytest.mark.parametrize("suffix", [None, ".txt", ".doc", ".pdf"])
def test_a_file_is_read_by_its_content_whatever_its_suffix(files, saved, read, name, suffix):
    assert (
        "گۇۋاھچى ئابدۇللا قادىر"
        in read(saved((files / name).read_bytes(), f"a{suffix}" if suffix else name), "ug").text
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (r"{\rtf1\ansi\ansicpg1251 \'c0\'e9}", "Ай"),
        (r"{\rtf1{\fonttbl{\f1\fnil\fcharset134 A;}}\f1\'b0\'ac\'b6\'fb}", "艾尔"),
        (r"{\rtf1\uc2 a\u-10179\'3f\'3f\u-8704??b}", "a😀b"),
        (r"{\rtf1{\upr{?}{\*\ud{\u1240?}}}{\pict\bin2 }}}\{{\field{\*\fldinst Tashi}{\fldrslt b}}}", "Ә{b"),
        (b"<meta charset=windows-1251><p>\xc0\xe9 &amp;\n <b>&#1240;</b>\n</p>", "Ай & Ә"),
        ("<html><p>Әй<br>b<img alt=Tashi>c<sup>1</sup>".encode("utf-16"), "Әй\nb c 1"),
    ],
)
def test_escapes_and_declared_character_sets_are_decoded(saved, read, content, text):
    assert read(saved(content)).text == text


@pytest.mark.parametrize(
    "content",
    [
        "<html>Then<table>" + "".join(f"<tr><td>{a}<td>{b}" for a, b in ROWS),
        rtf(r"Then\par" + "".join(rf"\trowd\cellx9\cellx99\intbl {a}\cell {b}\cell\row" for a, b in ROWS)),
        odt("<p>Then</p><table>" + "".join(
            f"<table-row><table-cell><p>{a}</p></table-cell><table-cell><p>{b}</p></table-cell></table-row>"
            for a, b in ROWS
        ) + "</table>"),
    ],
)  # fmt: skip
def test_a_table_gives_each_cell_under_its_heading(saved, read, content):
    document = read(saved(content))
    (table,) = document.meta["tables"]
    assert [[document.text[start:end] for start, end in row] for row in table] == ROWS


def test_a_mail_gives_its_shown_headers_and_body_and_counts_its_attachments(saved, read):
    message = mail("Tashi", f"<p>{SENTENCE}</p><p hidden>Tashi</p>")
    message.add_attachment("Tashi", filename="Tashi.txt")
    document = read(saved(bytes(message)), "ug")
    assert document.text == f"From: ئەركىن <a@example.org>\nSubject: گۇۋاھلىق\n{SENTENCE}"
    assert document.meta["notes"][0].startswith("1 attachment(s) left out")
    assert read(saved(bytes(mail(SENTENCE))), "ug").text.endswith(f"\n{SENTENCE}")


@pytest.mark.parametrize(
    "text",
    [
        "From: Dolma\nTo: Tashi\nSubject: yaks\n\nCome.",
        "<p>\tO\nDolma\tB-PER\n</p>\tO\n",
        "<3 Dolma",
        "BMW cars",
        "ab12" * 99,
    ],
)
def test_plain_text_is_not_taken_for_markup(text):
    assert extractor_for_content(text.encode(), registry.text_extractors.values()) is None


REFUSED = {
    "LaTeX": '\\documentclass{article} G\\"ulnar',
    "this is XML": '<?xml version="1.0"?><a>&#68;olma</a>',
    "base64": base64.encodebytes(SENTENCE.encode() * 3),
    "mailbox": "From a@example.org Sat Jan  2 10:00:00 2021\nFrom: a\n\nb",
    "gzipped document": gzip.compress(rtf("Dolma").encode(), mtime=0),
    "not a whole RTF": rtf("Dolma")[:-1],
    "character set that it declares": r"{\rtf1\ansicpg99999 \'c0}",
    "UTF-8, which it does not declare": rtf(SENTENCE),
    "lies over its text": rtf(r"a{\shp{\*\shpinst\shptop0\shpbottom280\shpwr3{\sp{\sn shapeType}{\sv 1}}}}"),
    "filled shape": odt(
        '<p>a<rect style-name="A" width="2cm" height="5mm"/></p>',
        '<style name="A" family="graphic"><graphic-properties wrap="run-through"/></style>',
    ),
    "not in UTF-8": b"<html>\xc0\xe9",
    "not a whole mail": bytes(mail("a", "b"))[:-30],
    "encrypted": "MIME-Version: 1.0\nContent-Type: multipart/encrypted; boundary=a\n\n--a\n\nb\n--a--",
    "not a whole ODT": odt("<p>Dolma</p>")[:-9],
    "all of its text is hidden": rtf(r"\v Dolma"),
    "nested over 250 levels deep.": rtf("{" * 999),
    "nested over 250 levels deep": page("<div>" * 9999),
    "nested over 250 levels": odt("<span>" * 999),
    "over 2,000,000 cells": odt(
        "<table><table-row>" + '<table-cell number-columns-repeated="999"/>' * 32_000 + "</table-row></table>"
    ),
    "over 2,000,000 tags": page("<b>" * 2_000_001),
    "header has over": "MIME-Version: 1.0\nFrom: " + "a " * 20_000 + "\n\nb",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(saved, read, cause):
    with pytest.raises(DataError, match=rf"a\.txt: .*{cause}"):
        read(saved(REFUSED[cause]))


@pytest.mark.parametrize("name", ["judgment.doc", "judgment.docx", "judgment.txt"])
def test_an_old_word_file_is_named_with_the_remedy(files, saved, read, name):
    with pytest.raises(DataError, match=r"old Word file.*save it as \.docx"):
        read(saved((files / "judgment.doc").read_bytes(), name))


def test_an_odt_with_a_password_says_so(tmp_path, read):
    with zipfile.ZipFile(tmp_path / "a.odt", "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest><file-entry><encryption-data/></file-entry></manifest>")
    with pytest.raises(DataError, match="it has a password"):
        read(tmp_path / "a.odt")


@pytest.mark.parametrize("name", ["a.rtf", "a.html", "a.eml"])
def test_a_file_past_the_size_limit_is_refused_unread(tmp_path, read, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(flow.MAX_BYTES + 1)
    with pytest.raises(DataError, match="over 200,000,000 bytes"):
        read(tmp_path / name)


@pytest.mark.parametrize("suffix", ["fodt", "rtf", "html", "eml"])
def test_a_damaged_file_gives_text_or_one_error(saved, suffix):
    whole = {
        "fodt": odt_span('color="#ffffff"').encode(),
        "rtf": rtf(
            r"{\fonttbl{\f1\fcharset204 A;}}\f1\trowd\clcbpat1\cellx9\'c0\u1240?\cell\row{\footnote a}"
        ).encode(),
        "html": page("<table><tr><td colspan=2>a<select><option>b</table>", "p:not(.a) { color: rgb(1,2,3) }").encode(),
        "eml": bytes(mail("a", "<p>b")),
    }[suffix]
    chance = random.Random(0)
    for _ in range(150):
        start = chance.randrange(len(whole))
        damaged = whole[:start] + chance.randbytes(chance.randrange(3)) + whole[start + chance.randrange(20) :]
        errors = []
        documents = list(lowres_ner.extract(saved(damaged, f"a.{suffix}"), "und", on_error=errors.append))
        assert len(documents) + len(errors) == 1


def test_a_band_across_a_header_is_a_letterhead(tmp_path, read):
    band = r"{\shp{\*\shpinst\shptop0\shpbottom900\shpleft0\shpright11900\shpwr3{\sp{\sn shapeType}{\sv 1}}}}"
    (tmp_path / "a.rtf").write_text(rtf(rf"{{\header {band}}}Dolma"))
    assert read(tmp_path / "a.rtf").text == "Dolma"
