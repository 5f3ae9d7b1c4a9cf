import json
import re

import pytest

TEXT = "جاۋابكار مەمەت قوڭراق كەلدى.\r\nقوڭراقنىڭ نومۇرى 13900001234. <b>=1</b>\r\n"


@pytest.fixture
def inputs(tmp_path):
    folder = tmp_path / "Memet"
    folder.mkdir()
    (folder / "مەمەت.txt").write_bytes(TEXT.encode())
    return folder


def test_stdin_is_one_document_and_json_holds_nothing_private(cli, model):
    (line,) = cli("redact", "--model", model, "--json", input=TEXT.encode()).stdout.splitlines()
    record = json.loads(line)
    assert set(record) == {"text", "hidden"} and record["text"].count("\r\n") == 2
    assert "قوڭراق" not in line and "13900001234" not in line
    phone = TEXT.index("139")
    assert {"start": phone, "end": phone + 11, "label": "PHONE"} in record["hidden"]


def test_each_corpus_record_is_a_document_and_loses_its_id(cli, model, tmp_path):
    corpus = tmp_path / "cases.jsonl"
    corpus.write_text((json.dumps({"id": "Memet", "text": TEXT}) + "\n") * 2)
    lines = cli("redact", "--model", model, corpus, "--json").stdout.splitlines()
    assert len(lines) == 2 and "Memet" not in lines[0]


def test_the_shared_folder_has_no_name_and_the_review_page_is_apart(cli, model, inputs, tmp_path):
    result = cli("redact", "--model", model, inputs, "--out", tmp_path / "out")
    assert (result.exit_code, result.stdout) == (0, "") and "private" in result.stderr
    (shared,) = (tmp_path / "out/redacted").iterdir()
    assert shared.name == "0001.txt" and "مەمەت" not in shared.read_text("utf-8")
    page = (tmp_path / "out/private/review.html").read_text("utf-8")
    assert "Do not share" in page and "مەمەت.txt" in page and "[PHONE-1]" in page and "<b>" not in page
    assert (inputs / "مەمەت.txt").read_bytes() == TEXT.encode()


def test_output_is_replaced_only_with_force_and_never_if_it_is_the_input(cli, model, inputs, tmp_path):
    out = tmp_path / "out"
    command = ("redact", "--model", model, "--out", out)
    assert cli(*command, inputs).exit_code == 0
    (out / "notes.txt").write_text("mine")
    assert cli(*command, inputs).exit_code == 2
    assert cli(*command, inputs, "--force").exit_code == 0
    assert (out / "notes.txt").read_text() == "mine"
    assert cli(*command, out / "redacted", "--force").exit_code == 2


def test_an_unreadable_file_fails_the_command_but_not_the_other_files(cli, model, inputs, tmp_path):
    (inputs / "a.txt").write_bytes(b"\xff\xfe\x00")
    result = cli("redact", "--model", model, inputs, "--out", tmp_path / "out")
    assert result.exit_code == 1 and "a.txt" in result.stderr
    assert [path.name for path in (tmp_path / "out/redacted").iterdir()] == ["0002.txt"]
    assert "Not redacted" in (tmp_path / "out/private/review.html").read_text("utf-8")


def test_every_text_is_to_be_read_and_a_type_has_one_colour_in_all_files(cli, model, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text("نومۇرى 13900001234", encoding="utf-8")
    (folder / "b.txt").write_text("نومۇرى 13900001234، ئادرېسى a@b.example", encoding="utf-8")
    assert "read every text" in cli("redact", "--model", model, folder, "--out", tmp_path / "out").stderr
    page = (tmp_path / "out/private/review.html").read_text("utf-8")
    marks = [tag for tag in re.findall("<[^>]*>", page) if "[PHONE-1]" in tag]
    first, second = (re.search("#[0-9a-f]{6}", mark)[0] for mark in marks)
    assert first == second
