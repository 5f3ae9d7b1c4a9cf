"""Every command's time and memory on a small, a usual and a tenfold input, by the CLI, Python and HTTP.

    python benchmarks/commands.py --crf RUN --student RUN --encoder RUN [CASE ...]

The three runs are Uyghur ones. Each figure is of a whole new process, and for HTTP of a server and its client
together. Training is cut to one epoch of a tiny encoder or five iterations of the CRF, so that the work around it
shows. Cases that are not named keep their recorded figures. It needs LOWRES_NER_DATA, LibreOffice and Tesseract.
"""

import json
import shlex
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click
from recording import CLI, RESULTS, save, timed

import lowres_ner
from lowres_ner.files import remove

WORDS = {"small": 300, "usual": 10_000, "tenfold": 100_000}


class Case(NamedTuple):
    """The same job by each way in. `http` is a model and a call in over_http.py. `sized` is off without an input."""

    cli: str
    python: str = ""
    http: str = ""
    sized: bool = True
    stdin: str = ""


_CRF, _CRF_SETTINGS = "--recipe crf --set options.iterations=5", "{'options.iterations': 5}"
_TINY, _TINY_SETTINGS = "--set train.epochs=1 --set baseline=false", "{'train.epochs': 1, 'baseline': False}"
CASES = {
    "help": Case("--help", sized=False),
    "plugins": Case("plugins", sized=False),
    "labelling-config": Case("labelling-config --model student", sized=False),
    "new-language": Case(
        "new-language tig --name Tigre --script Ethi --out out",
        "new_language('tig', 'Tigre', 'Ethi', 'out')",
        sized=False,
    ),
    "normalize": Case("normalize --lang ug --to Latn", "normalize(sys.stdin.read(), 'ug', 'Latn')", stdin="lines.txt"),
    "convert": Case("convert gold.conll --out out", "convert('gold.conll', out='out')"),
    "convert-html": Case("convert gold.jsonl --to html --out out", "convert('gold.jsonl', 'html', 'out')"),
    "check": Case("check gold.conll --lang kk", "check('gold.conll', lang='kk')"),
    "split": Case("split gold.conll --out out", "split('gold.conll', 'out')"),
    "compare": Case("compare gold.conll other.jsonl", "compare('gold.conll', 'other.jsonl')"),
    "project": Case(
        "project gold.conll --translations translations.jsonl --lang kk --out out",
        "write(project('gold.conll', translations='translations.jsonl', lang='kk').documents, 'out')",
    ),
    "extract-docx": Case("extract pages.docx --lang ug", "list(extract('pages.docx', 'ug'))"),
    "extract-pdf": Case("extract pages.pdf --lang ug", "list(extract('pages.pdf', 'ug'))"),
    "extract-ocr": Case("extract pages.pdf --lang ug --ocr", "list(extract('pages.pdf', 'ug', ocr=True))", sized=False),
    "evaluate-predictions": Case(
        "evaluate gold.conll --predictions other.jsonl", "evaluate('gold.conll', predictions='other.jsonl')"
    ),
    "evaluate-model": Case(
        "evaluate gold.conll --model kazakh --against other.jsonl --report out",
        "evaluate('gold.conll', model='kazakh', against='other.jsonl', report='out')",
    ),
    "predict-crf": Case(
        "predict --model crf lines.txt --out out", "predict('crf', 'lines.txt', out='out')", "crf each lines.txt"
    ),
    "predict-student": Case(
        "predict --model student lines.txt", "list(load('student').pipe(open('lines.txt')))", "student all lines.txt"
    ),
    "predict-ensemble": Case(
        "predict --model encoder lines.txt", "list(load('encoder').pipe(open('lines.txt')))", "encoder all lines.txt"
    ),
    "predict-stdin": Case("predict --model crf", "list(map(load('crf'), sys.stdin))", stdin="lines.txt"),
    "predict-document": Case(
        "predict --model crf one-line.txt", "load('crf')(open('one-line.txt').read())", "crf each one-line.txt"
    ),
    "predict-folder": Case("predict --model crf files", "predict('crf', 'files')"),
    "redact-folder": Case("redact --model crf files --out out", "redact('crf', ['files'], out='out')"),
    "redact-document": Case(
        "redact --model crf one-line.txt",
        "Redactor(load('crf'))(open('one-line.txt').read())",
        "crf redact one-line.txt",
    ),
    "suggest": Case("suggest --model crf lines.txt", "suggest('crf', ['lines.txt'])"),
    "audit": Case("suggest --audit --model kazakh gold.conll", "audit('kazakh', ['gold.conll'])"),
    "vocab": Case(
        "vocab --lang kk --encoder mbert --data gold.conll", "expand_vocabulary('kk', 'mbert', data='gold.conll')"
    ),
    "run-crf": Case(
        f"run --lang kk --data gold.conll {_CRF} --out out",
        f"run('kk', data='gold.conll', recipe='crf', settings={_CRF_SETTINGS}, out='out')",
    ),
    "run-encoder": Case(
        f"run --lang kk --encoder tiny --data gold.conll {_TINY} --out out",
        f"run('kk', 'tiny', data='gold.conll', settings={_TINY_SETTINGS}, out='out')",
    ),
    "distill": Case(
        f"distill --model teacher --data gold.conll {_TINY} --out out",
        f"distill('teacher', 'gold.conll', 'out', settings={_TINY_SETTINGS})",
    ),
    "benchmark": Case(
        f"benchmark --lang kk --data gold.conll {_CRF} --out out",
        f"benchmark(dict(lang='kk', data='gold.conll', recipes='crf', settings={_CRF_SETTINGS}), 'out')",
    ),
    "export": Case("export --model encoder --out out", "export('encoder', 'out')", sized=False),
}


def ways(case: Case) -> dict[str, list[object]]:
    names = ", ".join(name for name in dir(lowres_ner) if f"{name}(" in case.python)
    commands: dict[str, list[object]] = {"cli": [*CLI, *shlex.split(case.cli)]}
    if case.python:
        commands["python"] = [
            sys.executable,
            "-X",
            "utf8",
            "-c",
            f"import sys; from lowres_ner import {names}; {case.python}",
        ]
    if case.http:
        commands["http"] = [sys.executable, Path(__file__).with_name("over_http.py").absolute(), *case.http.split()]
    return commands


def prepare(root: Path, runs: dict[str, Path]) -> None:
    from command_inputs import write_labelled, write_models, write_unlabelled

    write_models(root)
    for size, words in WORDS.items():
        (folder := root / size).mkdir()
        write_labelled(folder, words)
        write_unlabelled(folder, words)
        for name, run in (runs | {name: root / name for name in ("kazakh", "tiny", "teacher")}).items():
            (folder / name).symlink_to(run.absolute())


def measure(name: str, root: Path) -> dict[str, dict[str, dict[str, float]]]:
    case = CASES[name]
    figures: dict[str, dict[str, dict[str, float]]] = {}
    for size in WORDS if case.sized else ["small"]:
        stdin = (root / size / case.stdin).read_text("utf-8") if case.stdin else ""
        for way, command in ways(case).items():
            remove(root / size / "out")
            figures.setdefault(way, {})[size] = found = timed(command, stdin, root / size)
            print(name, size, way, found, file=sys.stderr)
    return figures


@click.command(help=__doc__)
@click.option("--crf", required=True, type=Path)
@click.option("--student", required=True, type=Path)
@click.option("--encoder", required=True, type=Path)
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)), metavar="[CASE]...")
def main(names: tuple[str, ...], **runs: Path) -> None:
    earlier = RESULTS / "commands.json"
    cases = json.loads(earlier.read_text("utf-8"))["cases"] if earlier.exists() else {}
    with tempfile.TemporaryDirectory() as folder:
        prepare(Path(folder), runs)
        try:
            for name in names or CASES:
                cases[name] = measure(name, Path(folder))
        finally:
            save("commands", {"words": WORDS, "cases": {name: cases[name] for name in CASES if name in cases}})


if __name__ == "__main__":
    main()
