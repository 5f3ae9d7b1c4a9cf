"""Each ```bash and ```python block of the manual runs, page by page, in a folder with a few files.

A ```console block is one that installs, downloads, serves or trains a real encoder. test_docs_console.py has those.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lowres_ner

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(bash|python)\n(.*?)^```", re.M | re.S)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def folder(trained, small_corpus, tmp_path, monkeypatch):
    """A trained runs/ug, its corpus as thefts.jsonl and corpus.conll, and a folder of judgments."""
    shutil.copytree(trained.folder, tmp_path / "runs" / "ug")
    shutil.copy(small_corpus, tmp_path)
    lowres_ner.write(lowres_ner.read(small_corpus), tmp_path / "corpus.conll", "conll")
    from lowres_ner_ug.starter import generate

    (tmp_path / "judgments").mkdir()
    for number, document in enumerate(generate().test[:3]):
        (tmp_path / "judgments" / f"{number}.txt").write_text(document.text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_run(page, folder):
    for kind, code in BLOCK.findall(page.read_text("utf-8")):
        command = ["bash", "-eo", "pipefail", "-c", code] if kind == "bash" else [sys.executable, "-c", code]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", input="")
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_block_is_of_a_kind_that_a_test_runs_or_that_only_shows_data():
    kinds = {
        kind for page in PAGES for kind in re.findall(r"^ *```(.*)\n(?s:.*?)^ *```", page.read_text("utf-8"), re.M)
    }
    assert kinds <= {"bash", "python", "console", "toml", "json", "text", "powershell"}


def test_the_reference_is_fresh():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    for page, write in script["PAGES"].items():
        assert page.read_text("utf-8") == write(), "run python scripts/write_reference.py"
