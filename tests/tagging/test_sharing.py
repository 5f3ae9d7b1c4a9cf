"""Uploading an export and loading it again, through a stand-in for the Hub on loopback."""

import base64
import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import lowres_ner

COMMIT = "b" * 40


@pytest.fixture
def hub(tmp_path, process):
    class Hub(BaseHTTPRequestHandler):
        files, private, requests = {}, None, 0

        def answer(self, body, status=200, **headers):
            content = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {"Content-Length": len(content), "X-Repo-Commit": COMMIT, **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

        def do_GET(self):
            Hub.requests += 1
            if "/resolve/" in self.path:
                if (content := Hub.files.get(self.path.split("/", 5)[5])) is None:
                    return self.answer(b"", 404, **{"X-Error-Code": "EntryNotFound"})
                return self.answer(content, ETag=hashlib.sha256(content).hexdigest())
            listed = [
                {
                    "type": "file",
                    "path": name,
                    "rfilename": name,
                    "size": len(own),
                    "oid": hashlib.sha1(own).hexdigest(),
                }
                for name, own in Hub.files.items()
            ]
            about = {"id": "me/tagger", "sha": COMMIT, "private": Hub.private, "siblings": listed}
            return self.answer(listed if "/tree/" in self.path else about)

        do_HEAD = do_GET

        def do_POST(self):
            Hub.requests += 1
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path.endswith("/repos/create"):
                asked = json.loads(body)
                if Hub.private is None:
                    Hub.private = asked.get("private", asked.get("visibility") == "private")
                return self.answer({"url": f"{address}/me/tagger"})
            if "/preupload/" in self.path:
                modes = {"uploadMode": "regular", "shouldIgnore": False}
                return self.answer({"files": [own | modes for own in json.loads(body)["files"]]})
            for line in map(json.loads, body.splitlines()) if "/commit/" in self.path else ():
                if line["key"] == "file":
                    Hub.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            return self.answer({"commitUrl": f"{address}/me/tagger/commit/{COMMIT}", "commitOid": COMMIT})

        def log_message(self, *_):
            pass

        @staticmethod
        def command_line(*arguments, input=""):
            own = {
                "HF_ENDPOINT": address,
                "HF_HOME": str(tmp_path / "home"),
                "HF_TOKEN": "hf_invented",
                "no_proxy": "*",
            }
            kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
            running = process(*arguments, env=kept | own | {"HF_HUB_DISABLE_XET": "1"}, cwd=tmp_path)
            return *running.communicate(input, timeout=120), running.returncode

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Hub
        server.shutdown()


@pytest.fixture(scope="module")
def run(small_corpus, tmp_path_factory):
    return lowres_ner.run("ug", data=small_corpus, recipe="crf", out=tmp_path_factory.mktemp("run"))


def test_only_an_export_is_uploaded_only_when_asked_and_privately(hub, run, small_corpus):
    assert hub.command_line("export", "--model", run.folder, "--out", "small")[2] == 0
    assert hub.requests == 0
    _, told, status = hub.command_line("export", "--model", run.folder, "--out", "sent", "--push", "me/tagger")
    assert (status, hub.private) == (0, True), told
    assert set(hub.files) == {"README.md", "crf.safetensors", "lowres_ner.json"}
    assert json.loads(hub.files["lowres_ner.json"])["text_hashes"] == []

    text = next(lowres_ner.read(small_corpus)).text
    for cached in (False, True):
        hub.requests = 0
        out, told, _ = hub.command_line("predict", "--model", "me/tagger", input=text)
        assert len(json.loads(out or "{}").get("entities", ())) == len(lowres_ner.load(run)(text).entities), told
        assert (hub.requests == 0) == cached


def test_a_repository_that_is_public_already_gets_nothing_unasked(hub, run):
    hub.private = False
    _, told, status = hub.command_line("export", "--model", run.folder, "--out", "sent", "--push", "me/tagger")
    assert status == 1 and "is public" in told and not hub.files
