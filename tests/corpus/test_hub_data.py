"""Data sets from a mock Hub on loopback, and `datasets` objects."""

import hashlib
import io
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse

import pytest

from lowres_ner.corpus.hub import is_hub_name
from lowres_ner.corpus.loading import load_splits, read_gold
from lowres_ner.plugin import registry

ANY, COMMIT = registry.languages.default, "a" * 40
CARD = b"""---
license: cc-by-4.0
configs:
- config_name: bo
  data_files: [{split: train, path: bo/train-*}, {split: validation, path: bo/dev-*}, {split: test, path: bo/test-*}]
- config_name: mn
  data_files: [{split: train, path: mn/train-*}]
- config_name: outside
  data_files: ["../../*"]
---
"""
PROGRAM = """
import sys
from lowres_ner import LowresNerError
from lowres_ner.corpus.loading import load_splits
from lowres_ner.plugin import registry
for call in sys.argv[1:]:
    lang, name = call.split()
    try:
        splits = load_splits(registry.languages.find(lang), name)
        print(len(splits.train), len(splits.valid), len(splits.test), splits.terms)
    except LowresNerError as error:
        print(error)
"""


def rows(first, last):
    return [{"tokens": ["Dolma", f"left{n}"], "ner_tags": ["B-PER", "O"]} for n in range(first, last)]


def parquet(first, last):
    arrow, writer = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    writer.write_table(arrow.Table.from_pylist(rows(first, last)), file := io.BytesIO())
    return file.getvalue()


@pytest.fixture
def hub(tmp_path):
    repositories = {
        "someone/names": {
            "README.md": CARD,
            "bo/train-00000-of-00002.parquet": parquet(0, 10),
            "bo/train-00001-of-00002.parquet": parquet(10, 20),
            "bo/dev-00000-of-00001.parquet": parquet(20, 23),
            "bo/test-00000-of-00001.parquet": parquet(23, 27),
            "mn/train-00000-of-00001.parquet": parquet(0, 50),
        },
        "someone/plain": {"train.conll": b"a B-X\n\nb B-X\n", "dev.conll": b"c B-X\n", "load.py": b"1/0"},
        "someone/script": {"script.py": b"1/0"},
    }
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(path := unquote(urlparse(self.path).path))
            name = next((name for name in repositories if f"/datasets/{name}" in path), None)
            files = repositories.get(name, {})
            if "/resolve/" in path:
                body = files[path.split("/", 6)[-1]]
            elif "/tree/" in path:
                listing = (
                    {"type": "file", "path": file, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
                    for file, content in files.items()
                )
                body = json.dumps(list(listing)).encode()
            else:
                body = json.dumps({"id": name, "sha": COMMIT, "siblings": [{"rfilename": f} for f in files]}).encode()
            self.send_response(200 if name else 404)
            headers = {"Content-Length": len(body), "ETag": hashlib.sha1(body).hexdigest(), "X-Repo-Commit": COMMIT}
            for key, value in (headers if name else headers | {"X-Error-Code": "RepoNotFound"}).items():
                self.send_header(key, str(value))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def load(*calls, **settings):
        kept = {key: value for key, value in os.environ.items() if not key.upper().startswith("HF_")}
        address = f"http://127.0.0.1:{server.server_port}"
        own = {"HF_ENDPOINT": address, "HF_HOME": str(tmp_path / "cache"), "no_proxy": "127.0.0.1"}
        command = [sys.executable, "-c", PROGRAM, *calls]
        return subprocess.check_output(
            command, env=kept | own | settings, cwd=tmp_path, text=True, timeout=120
        ).splitlines()

    yield load, asked
    server.shutdown()
    server.server_close()


def test_a_hub_data_set_is_read_by_its_card_and_then_from_the_cache(hub):
    load, asked = hub
    names = ("names", "names:outside", "script", "gone", "plain")
    own, several, outside, script, gone, plain = load("bo someone/names", *(f"und someone/{name}" for name in names))
    assert own == "20 3 4 Licence on the Hub: cc-by-4.0."
    assert plain == "2 1 0 Licence on the Hub: not stated."
    assert "Name one as someone/names:SUBSET" in several and "no such data set" in gone
    assert "no data files" in outside and "no data files" in script
    assert not [path for path in asked if path.endswith(".py") or "/mn/" in path]
    asked.clear()
    assert load("und hf:someone/names:bo", HF_HUB_OFFLINE="1") == [own]
    assert not asked
    with socket.create_server(("127.0.0.1", 0)) as stalled:
        silent = {"HF_ENDPOINT": f"http://127.0.0.1:{stalled.getsockname()[1]}", "HF_HUB_ETAG_TIMEOUT": "1"}
        cached, new = load("und hf:someone/names:bo", "und someone/new", **silent)
    assert cached == own and "timed out" in new and "HF_ENDPOINT" in new


@pytest.mark.parametrize(
    "name", ["dolma/case.conll", "judgments/dolma", "judgmnets/dolma", "./a/b", "a/b/c", "data/dolma", "x/train", "a"]
)
def test_a_mistyped_path_is_never_taken_for_a_hub_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "judgments").mkdir()
    assert not is_hub_name(name)
    assert is_hub_name("someone/test-names-1.0")


def test_a_dataset_dict_is_read_in_memory_and_from_its_folder(tmp_path):
    datasets = pytest.importorskip("datasets")
    tags = datasets.List(datasets.ClassLabel(names=["O", "B-PER"]))
    features = datasets.Features(tokens=datasets.List(datasets.Value("string")), ner_tags=tags)
    parts = {"train": rows(0, 20), "validation": rows(20, 23), "test": rows(23, 27)}
    data = datasets.DatasetDict({name: datasets.Dataset.from_list(part, features) for name, part in parts.items()})
    data.save_to_disk(tmp_path)
    for given in (data, tmp_path):
        splits = load_splits(ANY, given)
        assert [len(splits.train), len(splits.valid), len(splits.test)] == [20, 3, 4]
        assert read_gold(given, None, ANY) == splits.test and splits.test[0].entities[0].label == "PER"
        assert len(load_splits(ANY, train=given).pooled().train) == 20
    assert len(load_splits(ANY, data["train"]).pooled().train) == 20
