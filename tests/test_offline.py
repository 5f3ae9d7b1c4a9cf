"""With a new home folder, no command tries a connection or leaves a file, beyond the caches that the manual names."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from lowres_ner.cli.main import cli
from lowres_ner_ug.starter import generate

# One process runs them all, since importing torch for each would take minutes.
DRIVER = """
import json, socket, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print("CONNECTION", event, arguments, file=sys.stderr)
        raise OSError("there is no network")

sys.addaudithook(refuse)
from lowres_ner.cli.main import cli
import uvicorn

uvicorn.Server.run = lambda *_, **__: None
socket.create_server = lambda address, family, **_: socket.socket(family)
for arguments in json.loads(sys.argv[1]):
    assert not cli.main(arguments, standalone_mode=False), arguments
"""
SHORT = "--set train.epochs=1 --set train.rate=0.01"
COMMANDS = (
    f"""run --lang ug --encoder encoder --data corpus.jsonl {SHORT} --set ensemble.members=["crf"] --out run""",
    "predict --model model text.txt --out found.jsonl",
    "evaluate corpus.jsonl --model model --report scores.html",
    "redact --model model text.txt --out safe",
    "review safe",
    "serve --model model",
    "label project.sqlite text.txt --lang ug --model model",
    "suggest --model model text.txt",
    "check corpus.jsonl --lang ug",
    "convert corpus.jsonl --to conll --out corpus.conll",
    "split corpus.jsonl --out parts",
    "compare corpus.jsonl corpus.jsonl",
    "extract --lang ug text.txt",
    "project corpus.jsonl --list",
    "normalize --lang ug",
    "vocab --lang ug --encoder encoder --data corpus.jsonl",
    "benchmark --lang ug --data corpus.jsonl --recipe crf --out grid",
    "distill --model model --data corpus.jsonl --set options.epochs=1 --set baseline=false --out student",
    "export --model model --out small",
    "new-language am --name Amharic --script Ethi --out amharic",
    "labelling-config --model model",
    "plugins",
)
NAMED_CACHES = ("matplotlib", "fontconfig")


def test_every_command_is_tried():
    assert {command.split()[0] for command in COMMANDS} == set(cli.list_commands(None))


def test_no_command_connects_or_leaves_a_file(trained, tiny_encoders, small_corpus, tmp_path):
    pytest.importorskip("uvicorn")
    home, scratch, work = (tmp_path / name for name in ("home", "scratch", "work"))
    shutil.copytree(trained.folder / "model", work / "model")
    shutil.copytree(tiny_encoders["wordpiece"], work / "encoder")
    shutil.copy(small_corpus, work / "corpus.jsonl")
    (work / "text.txt").write_text("\n".join(record.text for record in generate().test[:5]), encoding="utf-8")
    for folder in (home, scratch):
        folder.mkdir()
    inherited = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "OMP_NUM_THREADS") if name in os.environ}
    command = [sys.executable, "-c", DRIVER, json.dumps([command.split() for command in COMMANDS])]
    # The audit hook sees only Python's sockets. strace sees those of the libraries' own code too.
    trace = tmp_path / "connections.txt"
    tracer = ["strace", "-f", "--seccomp-bpf", "-qq", "-e", "trace=connect", "-o", trace]
    if traced := shutil.which("strace") and not subprocess.run([*tracer, "true"], capture_output=True).returncode:
        command = [*tracer, *command]
    environment = inherited | {"HOME": str(home), "TMPDIR": str(scratch), "BROWSER": "true"}
    done = subprocess.run(command, cwd=work, env=environment, capture_output=True, encoding="utf-8", input="")
    assert done.returncode == 0, done.stderr[-3000:]
    assert "CONNECTION" not in done.stderr
    assert not traced or "AF_INET" not in trace.read_text()
    left = [path for folder in (home, scratch) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in left if set(path.parts).isdisjoint(NAMED_CACHES)] == []
