"""--force replaces what 0.2.0 wrote, which has no receipt, as long as nobody has changed it."""

import os
import runpy
import shutil
import time
from pathlib import Path

import pytest

import lowres_ner
from lowres_ner.corpus.splitting import divide_evenly
from lowres_ner.errors import UsageError
from lowres_ner.files import RECEIPT, digest_files
from lowres_ner.tagging.manifest import read_manifest

HERE = Path(__file__).parent
CELL = Path("benchmark/cells/corpus-crf-seed0-640a7ffda5")


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    folder = shutil.copytree(HERE / "format-1", tmp_path / "stored", copy_function=shutil.copyfile)
    runpy.run_path(str(HERE / "arrays.py"))["write_binaries"](folder)
    monkeypatch.chdir(folder)


def crf(out):
    return lowres_ner.run("ug", data="corpus.jsonl", recipe="crf", out=out, force=True)


def edit_later(path):
    path.write_text("mine")
    os.utime(path, (later := time.time() + 60, later))


def test_an_export_is_replaced_unless_its_card_was_edited():
    manifest = read_manifest(Path("export"))
    assert digest_files(Path("export", name) for name in manifest.files)[:12] == manifest.version
    run = crf("run")
    edit_later(shutil.copytree("export", Path("edited")) / "README.md")
    with pytest.raises(UsageError, match=r"README\.md, which would be lost"):
        lowres_ner.export(run, "edited", force=True)
    with pytest.raises(UsageError, match="would be lost"):
        lowres_ner.export(run, "transformer", force=True)
    with pytest.raises(UsageError, match="already exists"):
        lowres_ner.export(run, "export")
    lowres_ner.export(run, "export", force=True)
    assert lowres_ner.describe("export").method == "crf" and not Path("export/model.onnx").exists()


def test_a_run_is_replaced_unless_a_result_was_edited():
    edit_later(shutil.copytree(CELL, Path("edited")) / "test.predictions.jsonl")
    with pytest.raises(UsageError, match=r"predictions\.jsonl, which would be lost"):
        crf("edited")
    assert lowres_ner.describe(crf(CELL)).format_version > 1


@pytest.mark.parametrize("to", ["jsonl", "conll"])
def test_a_split_is_replaced_but_not_a_users_own_parts(to):
    records = list(lowres_ner.read("corpus.jsonl"))
    own = (records[4:], records[:2], records[2:4])
    for folder, parts in {"old": divide_evenly(records, (8, 1, 1), by_source=False), "own": own}.items():
        for name, part in zip(("train", "valid", "test"), parts, strict=True):
            lowres_ner.write(part, f"{folder}/{name}.{to}")
    with pytest.raises(UsageError, match="would be taken for a part"):
        lowres_ner.split("corpus.jsonl", "own", to=to, force=True)
    counts = lowres_ner.split("corpus.jsonl", "old", to=to, seed=1, force=True)
    assert len(list(lowres_ner.read(f"old/train.{to}"))) == counts["train"]["records"]


def test_a_file_that_equals_its_replacement_is_no_loss():
    lowres_ner.convert("corpus.jsonl", "brat", "brat")
    Path("brat", RECEIPT).unlink()
    lowres_ner.convert("corpus.jsonl", "brat", "brat", force=True)
    assert Path("brat", RECEIPT).is_file()
