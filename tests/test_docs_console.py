"""Each command of the manual's ```console blocks, with a tiny encoder and small corpora under the real names.

What needs the network or several machines goes through its program's own parser, and no further.
"""

import argparse
import json
import re
import runpy
import shlex
import shutil
import socket
import tomllib
import venv
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

import lowres_ner
from lowres_ner.cli.main import cli as group
from lowres_ner.plugin import Splits, registry
from lowres_ner.testing.general import tiny_general_head
from lowres_ner.text import Document, Span

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SHORT = ("--set", "train.epochs=1", "--set", "export.int8=false", "--set", "baseline=false")
# A page may use one --out twice. A benchmark's cells are processes, which would not see the stand-ins.
ADDED = {"run": (*SHORT, "--force"), "distill": SHORT, "benchmark": ("--dry-run",)}


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "console")).replace("\\\n", " ").splitlines()
    return [shlex.split(command, comments=True) for line in lines for command in line.split(" && ")]


def parse(arguments):
    name, *rest = arguments
    root = click.Context(group, **group.context_settings)
    group.get_command(root, name).make_context(name, rest, root)


class Shell:
    """Has a method for each program that the manual uses."""

    def __init__(self, cli, monkeypatch):
        self.cli, self.monkeypatch, self.stdin = cli, monkeypatch, ""

    def __call__(self, words):
        program, *arguments = words
        if "=" in program:
            self.monkeypatch.setenv(*program.split("=", 1))
            self(arguments)
        else:
            getattr(self, Path(program).name.replace("-", "_"))(arguments)

    def lowres_ner(self, arguments):
        if arguments[0] == "project" or "--push" in arguments:  # They would download or upload a model.
            return parse(arguments)
        if arguments[0] in ("serve", "review", "label"):
            self._serve_without_a_port()
        added, own = ADDED.get(arguments[0], ()), " ".join(arguments)
        if arguments[0] == "run" and "ensemble.members" not in own:
            added = (*added, "--set", "ensemble.members=[]")
        result = self.cli(*arguments, *added, input=self.stdin)
        assert result.exit_code == 0, f"{shlex.join(arguments)}\n{result.stderr}"
        return None

    def _serve_without_a_port(self):
        self.monkeypatch.setattr("socket.create_server", lambda address, family: socket.socket(family))
        self.monkeypatch.setattr("uvicorn.Server.run", lambda server, _: setattr(self, "app", server.config.app))

    def curl(self, arguments):
        from fastapi.testclient import TestClient

        url, *flags = arguments
        given = dict(zip(flags[::2], flags[1::2], strict=True))
        answer = TestClient(self.app).post(url, headers=[given["-H"].split(": ")], content=given["-d"])
        assert answer.json()["text"] == json.loads(given["-d"])["text"]

    def echo(self, arguments):
        self.stdin, pipe, *command = arguments
        assert pipe == "|"
        self(command)

    def torchrun(self, arguments):
        from torch.distributed.run import get_args_parser

        self._launched(get_args_parser().parse_args(arguments))

    def accelerate(self, arguments):
        from accelerate.commands.launch import launch_command_parser

        assert arguments[0] == "launch"
        self._launched(launch_command_parser().parse_args(arguments[1:]))

    def _launched(self, parsed):
        assert parsed.module and parsed.training_script == "lowres_ner"
        parse(parsed.training_script_args)

    def pip(self, arguments):
        assert arguments[0] == "install"
        for folder, extra in re.findall(r" \.(/\S+)?(?:\[(\w+)\])?", " ".join(arguments)):
            project = tomllib.loads(((Path(f".{folder}") if folder else ROOT) / "pyproject.toml").read_text("utf-8"))
            assert not extra or extra in project["project"]["optional-dependencies"]

    def pytest(self, arguments):
        parser = argparse.ArgumentParser()
        parser.add_argument("-n", type=int)
        parser.add_argument("--dist", choices=["loadfile"])
        parser.add_argument("folders", nargs="*")
        folders = parser.parse_args(arguments).folders or [ROOT / "tests"]
        assert all(any(Path(folder).rglob("test_*.py")) for folder in folders)

    def python(self, arguments):
        script, target, _, seconds = arguments
        assert f'    "{target}": (' in (ROOT / script).read_text("utf-8") and seconds.isdigit()

    def python3(self, arguments):
        flag, module, folder = arguments
        assert flag == "-m" and find_spec(module)
        self.environment = Path(folder)

    def source(self, arguments):
        """The script must be one that the `venv` command before it has made."""
        venv.create(self.environment)
        assert all(Path(script).is_file() for script in arguments)


@pytest.fixture
def shell(cli, trained, tiny_encoders, small_corpus, tmp_path, monkeypatch):
    def stand_in(kind, name, item):
        monkeypatch.setitem(kind.claims(), name, [("stand-in", item)])

    for name in registry.encoders:
        tiny = tiny_encoders["wordpiece" if "mbert" in name else "unigram"]
        stand_in(registry.encoders, name, replace(registry.encoders[name], hub_id=str(tiny)))
    general = [tiny_general_head(tiny_encoders["unigram"])]
    monkeypatch.setattr("lowres_ner.transformer.frozen.general.general_heads", lambda: general)
    monkeypatch.setattr("lowres_ner.transformer.frozen.steps.check_language", lambda *_: None)  # They know only ASCII.
    uyghur = list(lowres_ner.read(small_corpus))
    amharic = [Document(f"አበበ {day} ቀን ሄደ።", [Span(0, 3, "PER")]) for day in range(20)]
    for name, records in (("starter", uyghur), ("bilegalnerd", uyghur), ("masakhaner-amh", amharic)):
        splits = Splits(records[:14], records[14:17], records[17:20])
        stand_in(registry.datasets, name, replace(registry.datasets[name], generate=lambda splits=splits: splits))
    plugin = shutil.copytree(ROOT / "plugins/lowres-ner-am", tmp_path / "lowres-ner-am")
    stand_in(registry.languages, "am", runpy.run_path(str(plugin / "lowres_ner_am/__init__.py"))["LANGUAGE"])
    shutil.copytree(trained.folder, tmp_path / "runs/ug")
    shutil.copytree(ROOT / "benchmarks", tmp_path / "benchmarks")
    lowres_ner.write(uyghur[:20], tmp_path / "export.json", "label-studio")
    (tmp_path / "archive").mkdir()
    (tmp_path / "archive/1.txt").write_text("\n".join(record.text for record in uyghur[20:30]), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    return Shell(cli, monkeypatch)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_work(page, shell):
    for words in commands(page):
        shell(words)


def test_the_grid_file_gives_the_cells_that_it_describes(shell, cli):
    (grid,) = blocks(ROOT / "docs/benchmark.md", "toml")
    Path("grid.toml").write_text(grid, encoding="utf-8")
    assert "0 finished, 15 to run" in cli("benchmark", "grid.toml", "--dry-run").stderr


def test_the_schema_file_and_the_record_are_read_as_described(tmp_path):
    (tmp_path / "types.toml").write_text(blocks(ROOT / "docs/corpus.md", "toml")[0], encoding="utf-8")
    schema = lowres_ner.find_schema(tmp_path / "types.toml")
    assert schema["WITNESS"].person and schema["VILLAGE"].place
    (tmp_path / "a.jsonl").write_text(blocks(ROOT / "docs/formats.md", "json")[0].replace("\n", ""), encoding="utf-8")
    (record,) = lowres_ner.read(tmp_path / "a.jsonl")
    assert (record.id, record.entities[0].text, record.source.page) == (7, "Dolma", 2)
