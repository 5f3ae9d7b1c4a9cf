"""Kills, full disks, closed pipes and rivals: nothing finished is lost, and nothing half-written is taken for whole."""

import contextlib
import errno
import itertools
import os
import shutil
import signal
import time
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock

import lowres_ner
from lowres_ner.errors import UsageError, WriteError
from lowres_ner.files import lock_path

resource = pytest.importorskip("resource")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextlib.contextmanager
def full_disk(room=1000):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with mock.patch("sys.dont_write_bytecode", True):  # Python would keep a cut .pyc file for good.
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "command",
    [
        "convert {corpus} --to conll",
        "split {corpus}",
        "predict --model {run} {corpus}",
        "export --model {run}",
        "vocab --lang ug --encoder {encoder} --data {corpus}",
    ],
)
def test_a_full_disk_is_named_and_leaves_no_output(command, cli, trained, small_corpus, tiny_encoders):
    names = {"corpus": small_corpus, "run": trained.folder, "encoder": tiny_encoders["wordpiece"]}
    call = [word.format(**names) for word in command.split()]
    with full_disk():
        result = cli(*call, "--out", "out")
    assert result.exit_code == 1
    assert "Error: out" in result.stderr and "Free some disk space" in result.stderr
    assert not Path("out").exists()
    assert cli(*call, "--out", "out").exit_code == 0


def test_a_full_disk_under_the_crf_is_named(small_corpus):
    with full_disk(5000), pytest.raises(WriteError, match="the CRF could not be written"):
        lowres_ner.run("ug", data=small_corpus, recipe="crf", out="out")


def test_a_full_disk_at_the_int8_copy_is_mended_by_repeating_the_command(quick_run, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "")

    with monkeypatch.context() as patch, pytest.raises(WriteError):
        patch.setattr("lowres_ner.transformer.onnx.int8.write_onnx", full)
        quick_run("out")
    assert quick_run("out").metrics["tagging"]["backend"].startswith("onnx-int8")


def test_a_read_only_folder_is_named(small_corpus, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "")

    monkeypatch.setattr(FileLock, "acquire", refuse)  # Root may write anywhere.
    with pytest.raises(WriteError, match=r"^out: could not be written \(Read-only file system\)\. Choose"):
        lowres_ner.convert(small_corpus, out="out")


@pytest.mark.parametrize("sink", ["/dev/full", "pipe"])
def test_a_short_output_that_cannot_be_delivered_ends_with_one_line_at_most(sink, process, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("a.conll").write_text("Dolma B-PER\n")
    if sink == "pipe":
        reader, sink = os.pipe()
        os.close(reader)
    elif not Path(sink).exists():
        pytest.skip("there is no /dev/full")
    with open(sink, "w") as stdout, process("convert", "a.conll", stdout=stdout) as running:  # noqa: PTH123
        messages = [line.partition(" (")[0] for line in running.stderr]
    assert running.returncode == 1
    assert messages == (["Error: stdout: could not be written"] if sink == "/dev/full" else [])


@pytest.mark.parametrize("exists", [False, True])
def test_what_a_kill_leaves_of_a_folder_is_no_corpus(exists, cli, small_corpus):
    if exists:
        Path("all/out").mkdir(parents=True)
    if not (child := os.fork()):
        documents = (doc if number < 50 else os._exit(9) for number, doc in enumerate(lowres_ner.read(small_corpus)))
        lowres_ner.write(documents, "all/out", "brat")
    os.waitpid(child, 0)
    assert list(Path("all").rglob("*.ann"))
    assert [cli("check", folder).exit_code for folder in ("all", "all/out")] == [1, 1]
    lowres_ner.convert(small_corpus, "brat", "all/out")
    assert lowres_ner.check("all/out")["total"]["records"] == 100


def test_ctrl_c_while_files_move_into_a_folder_leaves_all_of_them(small_corpus, monkeypatch):
    Path("out").mkdir()
    Path("out/README").touch()
    move, moves = Path.replace, itertools.count()

    def interrupted(path, target):
        if next(moves) == 50:
            raise KeyboardInterrupt
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        lowres_ner.convert(small_corpus, "brat", "out")
    assert len(list(Path("out").glob("*.ann"))) == 100


def test_scratch_from_a_kill_needs_no_force(small_corpus):
    Path("out/.partial.files").mkdir(parents=True)
    lowres_ner.convert(small_corpus, "brat", "out")
    assert not list(Path().rglob(".partial.*"))
    assert len(list(Path("out").glob("*.ann"))) == 100


def test_force_never_deletes_what_the_command_did_not_write(trained, small_corpus):
    crf = lowres_ner.run("ug", data=small_corpus, recipe="crf", out="crf").folder / "model"
    with pytest.raises(UsageError, match="would be lost"):
        lowres_ner.export(trained, crf, force=True)
    with pytest.raises(UsageError, match="would be lost"):
        lowres_ner.export(trained, shutil.copytree(trained.folder / "model", "copy"), force=True)
    Path("out.unfinished").mkdir()
    Path("out.unfinished/notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="would be lost"):
        lowres_ner.predict(crf, small_corpus, out="out", force=True)


def test_a_killed_benchmark_leaves_no_cell_running(process, small_corpus):
    endless = ("--recipe", "bilstm", "--set", "options.epochs=1000000", "--set", "options.patience=1000000")
    call = ("benchmark", "--lang", "ug", "--data", small_corpus, *endless, "--out", "out")
    with process(*call, start_new_session=True) as running:
        try:
            while not (markers := list(Path("out").glob("cells/*/unfinished/run.json"))):
                assert running.poll() is None
                time.sleep(0.05)
            running.kill()
            with FileLock(lock_path(markers[0].parent.parent), timeout=60) as lock:
                assert lock.is_locked
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(running.pid, signal.SIGKILL)
