import gzip
import io
import json
from pathlib import Path

import pytest

from lowres_ner import Document, read, read_inputs, write
from lowres_ner.corpus.folders import folder_parts
from lowres_ner.corpus.listing import list_files
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import output_folder


def texts(*paths, **options):
    return [document.text for document in read_inputs(paths or None, "und", **options)]


@pytest.mark.parametrize(
    "prose",
    [
        "My blood type is O\nI work for IBM\n",
        "Mr B.Bold\nMs E.Saran\n",
        "Plan O\nhello world\n",
        "He flew a B-52\nTake vitamin B-12\n",
        "[1] A note\n{in braces}\n",
        "word, tag\nand more words\n",
        "Dolma\nLhasa\n",
    ],
)
def test_prose_is_never_taken_for_a_corpus(save, prose):
    assert texts(save("a.txt", prose)) == prose.splitlines()


@pytest.mark.parametrize("tag", ["B-PER", "B_PER", "PER", "??", ""])
def test_columns_with_one_bad_tag_are_not_taken_for_prose(save, tag):
    assert texts(save("a.txt", f"Dolma {tag}\nleft O\nLhasa B-LOC\n")) == ["Dolma left Lhasa"]


def test_plain_text_is_a_document_a_line_or_whole(save):
    path = save("a.txt.gz", gzip.compress("\N{BYTE ORDER MARK}a\r\n\r\n b\N{LINE SEPARATOR}c\n".encode()))
    assert [(d.text, d.source.line) for d in read_inputs([path])] == [("a", 1), (" b\N{LINE SEPARATOR}c", 3)]
    assert texts(path, whole=True) == ["a\r\n\r\n b\N{LINE SEPARATOR}c\n"]


def test_stdin_keeps_its_blank_lines(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a\r\n\nb")))
    assert texts() == ["a", "", "b"]


def test_unfinished_and_badly_labelled_records_still_give_their_texts(save):
    assert texts(save("a.json", '[{"data": {"text": "a"}}]')) == ["a"]
    assert texts(save("b.jsonl", '{"text": "a"}\n{"text": "b", "label": [[0, 9, "X"]]}')) == ["a", "b"]
    assert texts(save("c.jsonl", '{"tokens": ["a", "b"], "ner_tags": [0, 1]}')) == ["a b"]


def test_an_unreadable_file_need_not_stop_the_rest(save, tmp_path):
    for name, content in {
        "in/b.txt": b"ok\n\xff",
        "in/c.txt": "c",
        "in/a.txt": "a",
        "in/.hidden": "x",
    }.items():
        save(name, content)
    errors = []
    assert texts(tmp_path / "in", tmp_path / "gone", on_error=errors.append) == ["a", "ok", "c"]
    assert "b.txt:2: this is not UTF-8" in str(errors[0])
    assert "gone: there is no such file" in str(errors[1])


def test_a_ten_megabyte_line_is_one_document(save):
    text = "word " * 2_000_000
    assert texts(save("a.txt", text)) == texts(save("a.jsonl", json.dumps({"text": text}))) == [text]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (lambda: b"\n \n", "file is empty"),
        (lambda: "é O\n".encode("latin-1"), "not UTF-8"),
        (lambda: gzip.compress(b"a O\n" * 99)[:-9], "gzip file is damaged"),
        (lambda: gzip.compress(b"a" * 1_000_000) * 70, "unpacks to over 64,000,000"),
        (lambda: b'{"entities": [], "text": "' + b"a" * 20_000_001 + b'"}', "over 20,000,000 characters"),
        (lambda: b"PK\x03\x04\x00", "not a whole zip file"),
        (lambda: b"Just some words.\n", "does not look like a labelled corpus"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(save, content, complaint):
    with pytest.raises(DataError, match=f"a.txt.*{complaint}"):
        list(read(save("a.txt", content())))


def test_a_line_past_the_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr("lowres_ner.plugin.decoding.MAX_LINE", 10)
    with pytest.raises(DataError, match=r"a\.txt:2: this line has over 10"):
        texts(save("a.txt", "short\n" + "long " * 3))


def test_a_format_named_for_stdin_is_refused_and_not_read_as_plain_text():
    with pytest.raises(UsageError, match="name its file"):
        list(read_inputs(None, format="jsonl"))


def test_what_windows_and_office_leave_in_a_folder_is_passed_over(tmp_path):
    for name in ("Thumbs.db", "desktop.ini", "~$letter.docx", "letter.txt"):
        (tmp_path / name).write_text(name)
    assert texts(tmp_path) == ["letter.txt"]
    assert folder_parts(tmp_path, None) == ({"all": [tmp_path / "letter.txt"]}, [])


RTF = rb"{\rtf1\ansi Dolma \u1256?\par}"


def test_markup_is_read_as_its_text_under_any_name_and_refused_where_it_cannot_be(save, monkeypatch):
    assert texts(save("a.txt", RTF)) == texts(save("a.rtf", RTF))
    assert texts(save("a.txt", RTF))[0].strip() == "Dolma Ө"
    with pytest.raises(DataError, match="rtf"):
        texts(save("a.txt", RTF), whole=True, format="text")
    for whole in (False, True):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(RTF))))
        with pytest.raises(DataError, match=r"<stdin>: this is not plain text \(rtf\)"):
            texts(whole=whole)


@pytest.mark.parametrize(("text", "lost"), [("???????? ????? 12.", True), ("Really?? Why???? ?", False)])
def test_words_that_became_question_marks_get_one_warning(text, lost, save, caplog):
    texts(save("a.txt", f"{text}\n{text}\n"))
    assert caplog.text.count("a.txt:1: this text has question marks") == len(caplog.records) == lost


def test_private_outputs_and_the_products_pages_are_never_inputs(save, tmp_path):
    save("a.txt", "mine")
    write([Document("theirs")], tmp_path / "page.html")
    with output_folder(tmp_path / "safe.private", private=True) as scratch:
        (scratch / "originals.txt").write_text("theirs")
    assert texts(tmp_path) == ["mine"]
    assert list_files([tmp_path / "a.txt", *tmp_path.glob("safe*"), *tmp_path.glob("*/*.txt")]) == [tmp_path / "a.txt"]
    with pytest.raises(DataError, match="this is an output of lowres-ner"):
        texts(tmp_path / "safe.private")


def test_a_folder_that_may_not_be_entered_is_named_and_the_rest_is_read(save, tmp_path, monkeypatch):
    closed, iterdir, errors = save("closed/a.txt", "a").parent, Path.iterdir, []
    save("z.txt", "z")

    def guarded(path):  # Root may enter anywhere.
        if path == closed:
            raise PermissionError(13, "Permission denied", str(path))
        return iterdir(path)

    monkeypatch.setattr("os.access", lambda path, mode: path != closed)
    monkeypatch.setattr(Path, "iterdir", guarded)
    assert texts(tmp_path, on_error=errors.append) == ["z"]
    assert list(map(str, errors)) == [f"{closed}: this folder may not be read. Check its permissions."]
