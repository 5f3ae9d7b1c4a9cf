import csv
import json
import shutil
import stat

import pytest

import lowres_ner

TEXT = "جاۋابكار مەمەت قوڭراق كەلدى.\r\nقوڭراقنىڭ نومۇرى 13900001234. <b>=1</b>\r\n"


@pytest.fixture
def inputs(tmp_path):
    folder = tmp_path / "Memet"
    folder.mkdir()
    (folder / "مەمەت.txt").write_bytes(TEXT.encode())
    return folder


def outputs(folder):
    return {path.name: path.read_text("utf-8") for path in sorted((folder / "redacted").glob("[!.]*"))}


def key(folder):
    with (folder.parent / f"{folder.name}.private/key.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["output"]: row["original"] for row in csv.DictReader(file)}


def test_stdin_is_one_document_and_json_holds_no_hidden_text(cli, model):
    result = cli("redact", "--model", model, "--json", input=TEXT.encode())
    (line,) = result.stdout.splitlines()
    record, phone = json.loads(line), TEXT.index("139")
    assert set(record) == {"text", "hidden", "doubtful"} and record["text"].count("\r\n") == 2
    assert "قوڭراق" not in line and "13900001234" not in line
    assert (phone, phone + 11, "PHONE") in [(span["start"], span["end"], span["label"]) for span in record["hidden"]]
    assert "hides people (NHCS, NHVI), places (NS)" in result.stderr and "It leaves NT" in result.stderr


def test_each_corpus_record_is_a_document_and_loses_its_id(cli, model, tmp_path):
    corpus = tmp_path / "cases.jsonl"
    corpus.write_text((json.dumps({"id": "Memet", "text": TEXT}) + "\n") * 2)
    lines = cli("redact", "--model", model, corpus, "--json").stdout.splitlines()
    assert len(lines) == 2 and lines[0] == lines[1] and "Memet" not in lines[0]


def test_all_in_the_folder_may_be_shared_and_the_rest_is_private(cli, model, inputs, tmp_path):
    result = cli("redact", "--model", model, inputs, "--out", out := tmp_path / "out")
    assert (result.exit_code, result.stdout) == (0, "") and "out.private" in result.stderr
    shared = "".join(str(path.relative_to(out)) + path.read_text("utf-8") for path in out.rglob("*") if path.is_file())
    assert "[PHONE-1]" in shared and not any(secret in shared for secret in ("مەمەت", "Memet", "قوڭراق", "13900001234"))
    page = (tmp_path / "out.private/review.html").read_text("utf-8")
    assert "Do not share" in page and "مەمەت.txt" in page and "[PHONE-1]" in page and "<b>" not in page
    assert key(out) == {"redacted/0001.txt": str(inputs / "مەمەت.txt")}
    for path in (tmp_path / "out.private", *(tmp_path / "out.private").rglob("*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
    assert (inputs / "مەمەت.txt").read_bytes() == TEXT.encode()


def test_numbers_survive_a_new_file_and_a_moved_folder(fake, inputs, tmp_path):
    lowres_ner.redact(fake(), inputs, out=(out := tmp_path / "out"))
    first = outputs(out)
    moved = inputs.rename(tmp_path / "moved")
    (moved / "a.txt").write_text("ياسىن كەلدى.", encoding="utf-8")
    lowres_ner.redact(fake(), moved, out=out)
    assert outputs(out) == first | {"0002.txt": "[PERSON-1] كەلدى.\n"}
    assert key(out) == {"redacted/0001.txt": str(moved / "مەمەت.txt"), "redacted/0002.txt": str(moved / "a.txt")}


def test_a_case_shares_its_names_and_placeholders_also_with_later_files(fake, tmp_path):
    def add(name, text, **options):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        lowres_ner.redact(fake(), path.parent, out=tmp_path / "out", **options)
        return list(outputs(tmp_path / "out").values())

    assert add("one/b.txt", "ياسىن. زوڭتاي.", case=True) == ["[PERSON-1]. زوڭتاي.\n"]
    assert add("one/a.txt", "گۇۋاھچى زوڭتاي. ياسىن قوڭراق.") == [
        "[PERSON-1]. [PERSON-2].\n",
        "گۇۋاھچى [PERSON-2]. [PERSON-1].\n",
    ]
    assert add("two/a.txt", "زوڭتاي. مەمەت.")[2] == "زوڭتاي. [PERSON-1].\n"


def test_a_list_applies_to_earlier_files_and_holds_until_it_is_replaced(cli, model, tmp_path):
    (text := tmp_path / "a.txt").write_text("بازار ئېچىلدى، قىزىل ئىشكاپ بار.", encoding="utf-8")
    (other := tmp_path / "b.txt").write_text("سوت تۈگىدى.", encoding="utf-8")
    (hide := tmp_path / "hide.txt").write_text("قىزىل ئىشكاپ\n", encoding="utf-16")
    command, seen = ("redact", "--model", model, "--out", tmp_path / "out"), []
    for arguments in ([text], [other, "--hide", hide], [other], [other, "--hide", hide]):
        assert cli(*command, *arguments).exit_code == 0
        seen.append("ئىشكاپ" in outputs(tmp_path / "out")["0001.txt"])
        if len(seen) == 3:
            hide.write_text("")
    assert seen == [True, False, False, True]


def test_nothing_is_deleted_that_someone_else_wrote_or_changed(cli, model, inputs, tmp_path):
    (out := tmp_path / "out").joinpath("redacted").mkdir(parents=True)
    (out / "redacted/0001.txt").write_text("mine")
    command = ("redact", "--model", model, "--out", out)
    assert cli(*command, inputs).exit_code == 2
    assert cli(*command, inputs, "--force").exit_code == 0
    (out / "redacted/0002.txt").write_text("corrected")
    assert cli(*command, inputs, "--force").exit_code == 0
    (inputs / "مەمەت.txt").write_text("ياسىن كەلدى.", encoding="utf-8")
    result = cli(*command, inputs, "--force")
    assert result.exit_code == 1 and "changed by hand" in result.stderr
    assert outputs(out) == {"0001.txt": "mine", "0002.txt": "corrected"}
    assert cli(*command, out / "redacted", "--force").exit_code == 2


def test_an_earlier_release_s_private_page_leaves_the_shared_folder(cli, model, inputs, tmp_path):
    (old := tmp_path / "out/private").mkdir(parents=True)
    (old / "review.html").write_text("originals")
    assert cli("redact", "--model", model, inputs, "--out", tmp_path / "out", "--force").exit_code == 0
    assert not old.exists() and (tmp_path / "out.private/earlier/review.html").read_text() == "originals"


def test_outputs_are_never_inputs_by_accident(cli, model, inputs):
    for name in ("safe", "safe2", "safe"):
        assert cli("redact", "--model", model, inputs, "--out", inputs / name).exit_code == 0
        assert list(outputs(inputs / name)) == ["0001.txt"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", b"\xff\xfe\x00"), ("a.jsonl", b'{"text": "12345"}\n{"text": "cut'), ("a.txt", "被告人张伟".encode())],
)
def test_a_bad_file_is_named_and_no_part_of_it_is_published(cli, model, inputs, tmp_path, name, content):
    (inputs / name).write_bytes(content)
    result = cli("redact", "--model", model, inputs, "--out", tmp_path / "out")
    assert result.exit_code == 1 and name in result.stderr
    assert list(outputs(tmp_path / "out")) == ["0002.txt"]
    assert "Not published" in (tmp_path / "out.private/review.html").read_text("utf-8")
    result = cli("redact", "--model", model, inputs, "--json")
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 1)


def test_doubts_and_unread_passages_are_told(fake, tmp_path, caplog):
    caplog.set_level("INFO", "lowres_ner")
    lowres_ner.redact(fake(), lowres_ner.Document("تۆمۈر ئىشىكنى بۇزۇپ كىرگەن.\n张伟"), each=lambda _: None)
    assert '"تۆمۈر" (both a name and a word)' in caplog.text and "hid 1 passage" in caplog.text


def test_a_word_file_gives_a_word_file_that_outlives_its_original(fake, tmp_path):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    table = document.add_table(3, 2)
    for row, cells in enumerate([("ئىسمى", "تۇغۇلغان ۋاقتى"), ("قارا تاش", "2015.04.17"), ("ئاق تاغ", "2016.05.18")]):
        table.cell(row, 0).text, table.cell(row, 1).text = cells
    document.add_paragraph("زوڭتاي كەلدى.")
    (folder := tmp_path / "in").mkdir()
    document.save(folder / "a.docx")
    lowres_ner.redact(fake(), folder, out=tmp_path / "out")
    shutil.rmtree(folder)
    with lowres_ner.Review(tmp_path / "out") as review:
        start = review.document(1).pages[0].original.text.index("زوڭتاي")
        review.hide(1, 0, start, start + 6)
        assert review.publish() == []
    copy = docx.Document(tmp_path / "out/redacted/0001.docx")
    assert [cell.text for cell in copy.tables[0].rows[2].cells] == ["[PERSON-2]", "[BIRTHDATE-2]"]
    assert copy.paragraphs[-1].text == "[PERSON-3] كەلدى."


def test_a_copy_that_still_shows_a_hidden_name_is_not_released(fake, tmp_path, monkeypatch):
    from lowres_ner.plugin import RedactedCopy
    from lowres_ner.redaction.stored import adding  # fmt: skip
    from lowres_ner.redaction.stored import outputs as publishing

    leaky = RedactedCopy(".pdf", lambda path, *_: path.read_bytes(), lambda data, _: data.decode(), lambda *_: [])
    for module in (adding, publishing):
        monkeypatch.setattr(module, "copy_writer", lambda _: leaky)
    (tmp_path / "a.txt").write_text("مەمەت كەلدى.", encoding="utf-8")
    with pytest.raises(lowres_ner.LowresNerError):
        lowres_ner.redact(fake(), tmp_path / "a.txt", out=tmp_path / "out")
    with lowres_ner.Review(tmp_path / "out") as review:
        assert outputs(tmp_path / "out") == {} and "still shows 1 hidden" in review.documents()[0].problem
