"""Encodings that a byte order mark names, and damage that belongs to one record."""

import gzip
import io
import json

import pytest

from lowres_ner.errors import DataError
from lowres_ner.plugin.decoding import decode, numbered_lines
from lowres_ner.plugin.input_file import read_text

NAMES = ["ئەركىن", "Tashi", "𞤀𞤣"]


def records(pattern, start="", between="", end=""):
    return (
        start + between.join(pattern.replace("NAME", name).replace("NO", str(n)) for n, name in enumerate(NAMES)) + end
    )


SPANS = json.dumps({"text": "a NAME", "entities": [[0, 1, "X"]]})
FILES = {
    "a.jsonl": records(SPANS + "\n"),
    "a.json": records(SPANS, "[\n", ",\n", "\n]"),
    "tokens.jsonl": records('{"tokens": ["a", "NAME"], "ner_tags": ["B-X", "O"]}\n'),
    "a.conll": records("a B-X\nNAME O\n\n"),
    "a.conllu": records("1\ta\t_\t_\t_\t_\t_\t_\t_\tname=B-X\n2\tNAME\t_\t_\t_\t_\t_\t_\t_\t_\n\n"),
    "a.iob": records("a|B-X NAME|O\n"),
    "numbered.csv": records("NO,a,B-X\n,NAME,O\n", "sentence_id,word,tag\n"),
    "blank.csv": records("a,B-X\nNAME,O\n,\n", "word,tag\n"),
    "lists.csv": records("a NAME,B-X O\n", "tokens,tags\n"),
    "spans.csv": records('a NAME,"[[0, 1, ""X""]]"\n', "text,label\n"),
    "a.tsv": records("#Text=a NAME\nNO-1\t0-1\ta\tX\n\n", "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.NamedEntity|value\n"),
}
TEXTS = [f"a {name}" for name in NAMES]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_byte_order_mark_names_the_encoding(read, name, encoding, pack):
    documents = read(pack(f"\N{BYTE ORDER MARK}{FILES[name]}".encode(encoding)), name)
    assert [(d.text, len(d.entities)) for d in documents] == [(text, 1) for text in TEXTS]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("encoding", "stray"), [("utf-8", b"\xe9"), ("utf-16-le", b"\0\xdc")])
def test_a_stray_byte_costs_only_its_own_record(read, name, encoding, stray):
    before, _, after = f"\N{BYTE ORDER MARK}{FILES[name]}".partition("Tashi")
    content = before.encode(encoding) + stray + after.encode(encoding)
    line = before.count("\n") + 1
    assert [document.text for document in read(content, name, keep_going=True)] == TEXTS[::2]
    assert [(finding.level, finding.source.line) for finding in read.findings] == [("error", line)]
    with pytest.raises(DataError, match=f"{name}:{line}: this is not UTF-8"):
        read(content, name)


def test_a_stray_byte_costs_one_sentence_of_a_file_without_blank_lines(read):
    content = b"".join(b"%s B-X\nb O\n. O\n" % (b"\xe9" if n in (7, 49) else b"%d" % n) for n in range(50))
    starts = [int(document.entities[0].text) for document in read(content, "a.conll", keep_going=True)]
    assert starts == [n for n in range(49) if n != 7]


def test_a_stray_byte_in_a_very_long_first_line_spares_the_others(read):
    content = b'{"entities": [], "text": "\xe9%s"}\n' % (b"a" * 99_999) + FILES["a.jsonl"].encode()
    assert [document.text for document in read(content, "a.jsonl", keep_going=True)] == TEXTS


@pytest.mark.parametrize("cut", [0, 1, 2])
def test_a_cut_line_costs_only_its_own_record(read, cut):
    lines = FILES["tokens.jsonl"].splitlines()
    lines[cut] = lines[cut][:14]
    assert [document.text for document in read("\n".join(lines), keep_going=True)] == TEXTS[:cut] + TEXTS[cut + 1 :]
    assert [(finding.level, finding.source.line) for finding in read.findings] == [("error", cut + 1)]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le", "utf-32"])
def test_a_file_in_another_encoding_gets_one_error(read, encoding):
    with pytest.raises(DataError, match=r"a\.conll:1: this is not UTF-8"):
        read(("Айгуль B-PER\nпришла O\n\n" * 9).encode(encoding), "a.conll", keep_going=True)
    assert read.findings == []


def test_a_stream_goes_on_past_a_bad_line():
    errors, stream = [], io.BytesIO("a\r\n".encode("utf-16") + b"\0\xd8" + "b\nc".encode("utf-16-le"))
    assert list(numbered_lines(decode(stream), "in", errors.append)) == [(1, "a\r\n"), (3, "c")]
    assert [str(error)[:5] for error in errors] == ["in:2:"]


def test_a_small_file_is_read_with_plain_line_ends(tmp_path):
    (tmp_path / "names.txt").write_bytes("ئەركىن\r\nTashi\r".encode("utf-16"))
    assert read_text(tmp_path / "names.txt") == "ئەركىن\nTashi\n"
    with pytest.raises(DataError, match=r"names\.txt: a file read whole may have 5 characters"):
        read_text(tmp_path / "names.txt", 5)
