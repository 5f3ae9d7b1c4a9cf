"""The guard, the lock and the receipts of every output."""

import errno
import itertools
import os
import stat
from pathlib import Path

import pytest

from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import (
    RECEIPT,
    foreign_files,
    move,
    output_file,
    output_folder,
    record_output,
    refuse_half_written,
    walk,
    write_text,
)

OLD, NEW = {"a": "old", "b": "old", "sub/c": "old"}, {"a": "new", "d": "new", "sub/e": "new"}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def held(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and "/." not in f"/{path}")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def write_file(out, *arguments, **options):
    with output_file(out, *arguments, **options) as scratch:
        scratch.write_text("new")


def write_folder(out, files, *arguments, **options):
    with output_folder(out, *arguments, **options) as scratch:
        put(scratch, files)


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


@pytest.mark.parametrize("out", ["in/a", "link", "hard", "linked/a", "far", "model/new", "other/weights"])
def test_no_file_replaces_an_input_or_enters_a_model(out):
    put(".", {"in/a": "mine", "far": "mine", "model/weights": "mine", "other/lowres_ner.json": "{}"})
    Path("link").symlink_to("in/a")
    Path("linked").symlink_to("in")
    Path("in/near").symlink_to("../far")
    Path("hard").hardlink_to("in/a")
    with pytest.raises(UsageError, match=r"the input|the model"):
        write_file(out, ["in", None], ["model"], force=True)


@pytest.mark.parametrize("beside", [False, True])
def test_no_folder_replaces_an_input_even_one_that_the_product_wrote(beside):
    write_folder("out", OLD)
    for named in ("out", "out/a"):
        with pytest.raises(UsageError, match="holds the input"):
            write_folder("out", NEW, [named], force=True, beside=beside)


def test_no_files_are_put_beside_those_of_a_model():
    put("model", {"lowres_ner.json": "{}"})
    with pytest.raises(UsageError, match="inside the model"):
        write_folder("model", NEW, beside=True, force=True)


def test_force_replaces_an_earlier_output_whole():
    write_folder("out", OLD)
    with pytest.raises(UsageError, match="already exists"):
        write_folder("out", NEW)
    write_folder("out", NEW, force=True)
    assert held("out") == NEW
    assert [path.name for path in Path().iterdir()] == ["out"]


@pytest.mark.parametrize("name", ["b", "notes", "sub/notes", ".git/config"])
def test_force_deletes_nothing_that_was_added_or_corrected(name):
    write_folder("out", OLD)
    put("out", {name: "mine"})
    with pytest.raises(UsageError, match=f"holds {name}, which would be lost"):
        write_folder("out", NEW, force=True)
    assert Path("out", name).read_text() == "mine"


def test_a_file_that_arrives_during_the_work_is_not_lost():
    with pytest.raises(UsageError, match="would be lost"), output_folder("out") as scratch:
        put(scratch, NEW)
        put("out", {"notes": "mine"})
    with pytest.raises(UsageError, match="already exists"), output_file("file"):
        Path("file").write_text("mine")
    assert held(".") == {"out/notes": "mine", "file": "mine"}


def test_other_files_may_stay_beside_an_output_but_are_never_replaced():
    put("out", {"notes": "mine"})
    write_folder("out", OLD, ["out/notes"], beside=True)
    write_folder("out", NEW, beside=True, force=True)
    with pytest.raises(UsageError, match="holds notes"):
        write_folder("out", {"notes": "new"}, beside=True, force=True)
    assert held("out") == NEW | {"notes": "mine"}


def test_adding_keeps_earlier_files_and_corrections():
    write_folder("out", OLD)
    put("out", {"b": "corrected"})
    write_folder("out", NEW, add=True)
    assert held("out") == OLD | NEW | {"b": "corrected"}
    assert foreign_files(Path("out")) == ["b"]


@pytest.mark.parametrize("beside", [False, True])
def test_a_kill_at_any_move_leaves_a_folder_whole_or_refused_and_repeating_mends_it(beside):
    others = {"notes": "mine"} if beside else {}
    for moves in itertools.count():
        write_folder(out := Path(f"out{moves}"), OLD)
        put(out, others)
        if not (child := os.fork()):
            left, replace = iter(range(moves)), Path.replace
            Path.replace = lambda *paths: os._exit(9) if next(left, None) is None else replace(*paths)  # noqa: B023
            try:
                write_folder(out, NEW, force=True, beside=beside)
            finally:
                os._exit(0)
        killed = os.waitpid(child, 0)[1]
        if held(out) not in (OLD | others, NEW | others, {}):
            with pytest.raises(DataError, match="has not finished"):
                refuse_half_written(out)
        if not killed:
            break
        write_folder(out, NEW, force=True, beside=beside)
        assert held(out) == NEW | others
    assert moves > 3 and held(out) == NEW | others


def test_a_mount_point_is_filled_in_place(monkeypatch):
    write_folder("out", OLD)
    mount, replace = Path("out").resolve(), Path.replace

    def within_one_drive(source, target):
        if source == mount or source.is_relative_to(mount) != target.is_relative_to(mount):
            raise OSError(errno.EXDEV, "")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", within_one_drive)
    write_folder("out", NEW, force=True)
    assert held("out") == NEW
    assert sorted(path.name for path in mount.iterdir()) == [RECEIPT, "a", "d", "sub"]


def test_a_second_writer_is_refused_by_any_name_and_the_first_is_unharmed():
    Path("link").symlink_to("out")
    with output_file("out") as scratch:
        scratch.write_text("first")
        for rival in (lambda: write_text(Path("out"), ""), lambda: write_file("link"), lambda: write_folder("out", {})):
            with pytest.raises(UsageError, match="another command is writing"):
                rival()
    assert held(".") == {"out": "first", "link": "first"}


def test_modes_are_kept_and_links_followed():
    put("safe", {"file": "old"})
    write_folder("safe/folder", OLD)
    for name, wanted in (("file", 0o640), ("folder", 0o750), ("folder/a", 0o600)):
        Path("safe", name).chmod(wanted)
    for name in ("file", "folder"):
        Path(name).symlink_to(f"safe/{name}")
    write_file("file", force=True)
    write_folder("folder", NEW, force=True)
    assert held("safe") == {"file": "new"} | {f"folder/{name}": "new" for name in NEW}
    assert [mode(f"safe/{name}") for name in ("file", "folder", "folder/a")] == [0o640, 0o750, 0o600]


def test_scratch_and_private_outputs_are_for_their_owner_alone():
    Path("usual").touch()
    with output_file("file") as scratch:
        assert (mode(scratch), mode(scratch.parent)) == (0o600, 0o700)
    write_folder("folder", NEW, private=True)
    assert [mode(name) for name in ("file", "folder", "folder/sub/e")] == [mode("usual"), 0o700, 0o600]


def test_outputs_are_not_walked_into_unless_named():
    put(".", {"a.txt": "mine", "run/model": "new"})
    write_folder("safe", {"1.txt": "new"}, ["."])
    record_output(Path("run"), ())
    for _ in range(2):
        write_file("tagged", ["."], force=True)
    assert list(walk(Path(), passed_over := [])) == [Path("a.txt")]
    assert passed_over == [Path("run"), Path("safe"), Path("tagged")]
    assert list(walk(Path("safe"), [])) == [Path("safe/1.txt")]


def test_a_receipt_of_version_1_is_read():
    known = "954d5a49fd70d9b8bcdb35d252267829957f7ef7fa6c74f88419bdc5e82209f4"
    receipt = f'{{"version": 1, "files": {{"a": "{known}"}}, "single_files": {{}}, "whole": true, "private": false}}'
    put("out", {"a": "test", "b": "test", RECEIPT: receipt})
    assert foreign_files(Path("out")) == ["b"]


def test_windows_gets_time_to_let_go_of_a_file(monkeypatch):
    Path("a").write_text("new")
    refusals, replace = [PermissionError()] * 2, Path.replace

    def scanned(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr("lowres_ner.files.paths._WINDOWS", True)
    monkeypatch.setattr(Path, "replace", scanned)
    move(Path("a"), Path("b"))
    assert held(".") == {"b": "new"}
