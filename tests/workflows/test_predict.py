import json
import subprocess
import sys
import time
import zlib

import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.corpus import resuming
from lowres_ner.errors import UsageError
from lowres_ner.files import digest


@pytest.fixture
def archive(small_corpus, tmp_path):
    texts = [document.text for document in lowres_ner.read(small_corpus)]
    (folder := tmp_path / "archive").mkdir()
    (folder / "a.txt").write_text("\n".join(texts[:40]), encoding="utf-8")
    (folder / "b.txt").write_bytes(b"\xfd\xfe\xff not text")
    (folder / "c.txt").write_text("\r\n".join(texts[40:]), encoding="utf-8-sig")
    return folder, texts


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_each_line_of_stdin_gives_one_line_of_json(cli, trained, archive):
    text = archive[1][0]
    found = records(cli("predict", "--model", trained.folder, input=f"{text}\n\n{text}\n").stdout)
    assert [record["text"] for record in found] == [text, "", text]
    assert found[0]["entities"]
    assert all(text[span["start"] : span["end"]] == span["text"] for span in found[0]["entities"])


def test_an_unreadable_file_is_reported_and_the_others_are_done_in_order(cli, trained, archive):
    result = cli("predict", "--model", trained.folder, archive[0], "missing.txt")
    assert result.exit_code == 1
    assert "b.txt" in result.stderr and "missing.txt" in result.stderr
    assert [record["text"] for record in records(result.stdout)] == archive[1]


def test_a_line_in_a_foreign_script_is_named_and_not_passed_as_empty(cli, trained, archive):
    result = cli("predict", "--model", trained.folder, input=f"我住在拉萨\n{archive[1][0]}\n")
    assert result.exit_code == 1
    assert "<stdin>:1: this text is in the Hani script" in result.stderr
    assert len(records(result.stdout)) == 1


def interrupt(monkeypatch, after):
    lines, count = resuming.lines, iter(range(after))

    def failing(document):
        if next(count, None) is None:
            raise KeyboardInterrupt
        return lines(document)

    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", -1)
    monkeypatch.setattr(resuming, "lines", failing)


@pytest.mark.parametrize(("after", "to"), [(7, "jsonl"), (40, "jsonl"), (55, "jsonl"), (55, "csv"), (55, "conll")])
def test_a_killed_job_goes_on_with_nothing_lost_or_doubled(after, to, trained, archive, tmp_path, monkeypatch):
    out = tmp_path / "out"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt(patch, after)
        lowres_ner.predict(trained, archive[0], to=to, out=out)
    assert not out.exists()
    with (tmp_path / "out.unfinished/documents.jsonl").open("a") as file:
        file.write('{"text": "half a li')
    with monkeypatch.context() as patch:
        interrupt(patch, 100 - after)  # Any document done a second time would interrupt it again.
        resumed = lowres_ner.predict(trained, archive[0], to=to, out=out)
    assert resumed == lowres_ner.predict(trained, archive[0], to=to, out=tmp_path / "whole")
    assert (resumed.documents, len(resumed.errors)) == (100, 1)
    assert out.read_bytes() == (tmp_path / "whole").read_bytes()
    assert not (tmp_path / "out.unfinished").exists()


def test_a_killed_job_is_not_continued_on_other_input(cli, trained, archive, tmp_path, monkeypatch):
    call = ("predict", "--model", trained.folder, "--out", tmp_path / "piped")
    with monkeypatch.context() as patch:
        interrupt(patch, 5)
        assert "Aborted" in cli(*call, input="\n".join(archive[1])).stderr
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt(patch, 5)
        lowres_ner.predict(trained, archive[0], out=tmp_path / "out")
    (archive[0] / "a.txt").write_text(archive[1][0], encoding="utf-8")
    with pytest.raises(UsageError, match="another input"):
        lowres_ner.predict(trained, archive[0], out=tmp_path / "out")
    assert "not what the unfinished job had read" in cli(*call, input="\n".join(archive[1][1:])).stderr
    assert cli(*call, input="\n".join(archive[1])).exit_code == 0
    assert [record["text"] for record in records((tmp_path / "piped").read_text("utf-8"))] == archive[1]


def test_neither_an_output_nor_an_input_is_overwritten(cli, trained, archive, tmp_path):
    source = archive[0] / "a.txt"
    assert cli("predict", "--model", trained.folder, source, "--out", source, "--force").exit_code == 2
    (tmp_path / "out").write_text("mine")
    assert cli("predict", "--model", trained.folder, source, "--out", tmp_path / "out").exit_code == 2
    assert (tmp_path / "out").read_text() == "mine"


@pytest.mark.parametrize("out", ["{inputs}/a.txt", "{model}/model/tagged.jsonl", "{model}/metrics.json"])
def test_force_replaces_no_input_and_nothing_of_a_model(out, cli, trained, archive):
    out = out.format(inputs=archive[0], model=trained.folder)
    result = cli("predict", "--model", trained.folder, archive[0], "--out", out, "--force")
    assert result.exit_code == 2 and "Choose another --out" in result.stderr


def test_an_output_in_the_folder_that_is_tagged_is_never_tagged_itself(trained, archive):
    for name in ("x.jsonl", "x.jsonl", "y.csv", "brat"):
        to = "brat" if name == "brat" else None
        assert lowres_ner.predict(trained, archive[0], to=to, out=archive[0] / name, force=True).documents == 100
    assert lowres_ner.predict(trained, archive[0], out=archive[0].parent / "z.xlsx").documents == 100


def test_a_bad_byte_or_a_cut_record_is_named_and_the_rest_is_done(cli, trained, archive, tmp_path):
    lines = [text.encode() for text in archive[1][:5]]
    (tmp_path / "a.txt").write_bytes(plain := b"\n".join([*lines[:2], b"bad \xff", *lines[2:]]))
    rows = [json.dumps({"text": text}) for text in archive[1][:5]]
    (tmp_path / "b.jsonl").write_text("\n".join([*rows[:2], rows[0][:30], *rows[2:]]))
    for place, files in (("a.txt", [tmp_path / "a.txt"]), ("b.jsonl", [tmp_path / "b.jsonl"]), ("<stdin>", [])):
        result = cli("predict", "--model", trained.folder, *files, input=plain)
        assert result.exit_code == 1 and f"{place}:3: " in result.stderr
        assert [record["text"] for record in records(result.stdout)] == archive[1][:5]


def test_a_word_that_cannot_be_transliterated_fails_only_its_own_line(cli, tmp_path):
    corpus = [Document(f"Асқар {n} рет келді", [Span(0, 5, "PER")]) for n in range(30)]
    run = lowres_ner.run("kk", data=corpus, recipe="crf", out=tmp_path / "run")
    result = cli("predict", "--model", run.folder, input="Асқар келді\nOl qwerty dep jazdy.\nАсқар кетті\n")
    assert result.exit_code == 1 and "<stdin>:2: " in result.stderr
    assert [record["text"] for record in records(result.stdout)] == ["Асқар келді", "Асқар кетті"]


def test_documents_are_tagged_and_an_empty_list_does_not_wait_for_stdin(trained, archive, tmp_path):
    assert lowres_ner.predict(trained, []).documents == 0
    lowres_ner.predict(trained, [Document(archive[1][0]), archive[0] / "c.txt"], out=tmp_path / "out")
    assert [doc.text for doc in lowres_ner.read(tmp_path / "out")] == [archive[1][0], *archive[1][40:]]


def test_work_is_private_lies_where_a_link_leads_and_outlives_damaged_progress(trained, archive, tmp_path, monkeypatch):
    (tmp_path / "safe").mkdir()
    (out := tmp_path / "link").symlink_to("safe/out")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt(patch, 5)
        lowres_ner.predict(trained, archive[0], out=out)
    work = tmp_path / "safe/out.unfinished"
    assert {path.stat().st_mode & 0o077 for path in (work, *work.iterdir())} == {0}
    (work / "progress.json").write_text("")
    assert lowres_ner.predict(trained, archive[0], out=out).documents == 100
    assert out.is_symlink() and [path.name for path in work.parent.iterdir()] == ["out"]


def test_a_job_that_0_2_0_left_unfinished_goes_on(trained, archive, tmp_path):
    source, work = archive[0] / "a.txt", tmp_path / "out.unfinished"
    work.mkdir()
    (work / "documents.jsonl").write_text(line := '{"text": "done before", "entities": []}\n')
    inputs = digest([[str(source), source.stat().st_size, source.stat().st_mtime_ns]])
    identity = {"model": lowres_ner.load(trained).version, "input": inputs, "--format": None}
    place = {"file": 0, "done": 1, "checksum": zlib.crc32(archive[1][0].encode())}
    saved = {"folder": None, "identity": identity, "place": place, "size": len(line), "documents": 1, "errors": {}}
    (work / "progress.json").write_text(json.dumps(saved))
    lowres_ner.predict(trained, source, out=tmp_path / "out")
    assert [doc.text for doc in lowres_ner.read(tmp_path / "out")] == ["done before", *archive[1][1:40]]


def test_no_other_command_writes_the_output_of_a_job_that_is_running(process, cli, trained, small_corpus, tmp_path):
    with process("predict", "--model", trained.folder, "--out", tmp_path / "out") as running:
        while not (tmp_path / "out.unfinished").exists():
            assert running.poll() is None
            time.sleep(0.02)
        assert "another command is writing" in cli("convert", small_corpus, "--out", tmp_path / "out").stderr
    assert running.returncode == 0


def test_a_line_is_answered_while_stdin_stays_open(process, trained, archive):
    with process("predict", "--model", trained.folder) as running:
        for text in archive[1][:2]:
            print(text, file=running.stdin, flush=True)
            assert json.loads(running.stdout.readline())["text"] == text


def test_a_closed_pipe_ends_it_without_a_traceback(process, trained, archive):
    with process("predict", "--model", trained.folder, archive[0] / "c.txt") as running:
        running.stdout.close()
        assert running.stderr.read() == ""


def test_light_commands_and_onnx_tagging_never_import_torch(trained, small_corpus):
    assert trained.metrics["tagging"]["backend"] == "onnx-int8"
    calls = [
        ["--help"],
        ["normalize", "--lang", "ug"],
        ["convert", str(small_corpus), "--to", "conll"],
        ["check", str(small_corpus)],
        ["predict", "--model", str(trained.folder), str(small_corpus)],
    ]
    program = f"""
import sys
import time
import zlib
from lowres_ner.cli.main import cli
for call in {calls!r}:
    cli(call, standalone_mode=False)
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True, input=b"", stdout=subprocess.DEVNULL)


@pytest.mark.parametrize("to", ["jsonl", "conll"])
def test_an_output_named_like_another_format_is_warned_of(cli, trained, tmp_path, to):
    result = cli("predict", "--model", trained.folder, "--to", to, "--out", tmp_path / "a.html", input="ئۇ كەلدى\n")
    assert f"holds {to}, despite its name. For html, pass --to html." in result.stderr
