import hashlib
import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
from huggingface_hub import constants

from lowres_ner.errors import DataError, EncoderUnavailable
from lowres_ner.tagging.hub import download_model
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.training.checkpoints import Checkpoints


@pytest.fixture
def hub(tiny_encoders, tmp_path, monkeypatch):
    """A stand-in for the Hub that serves a tiny encoder, and can cut its weights short or drop every request."""

    class Hub(BaseHTTPRequestHandler):
        fault, requests = "", 0

        def do_HEAD(self):
            Hub.requests += 1
            if self.fault == "dead":
                return
            file = tiny_encoders["wordpiece"] / self.path.rpartition("/")[2]
            content = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("Content-Length", str(len(content)))
            if content:
                self.send_header("ETag", hashlib.sha256(content).hexdigest())
            elif self.fault != "bare":
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content[:99] if self.fault == "cut" and file.suffix != ".json" else content)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)  # It keeps the address that it first saw.
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Hub
        server.shutdown()


@pytest.mark.parametrize("fault", ["", "bare"])
def test_a_model_without_a_manifest_is_another_projects_however_the_404_is_worded(hub, fault):
    hub.fault = fault
    assert download_model("someone/tiny") is None


def test_a_cut_download_is_not_kept_and_a_whole_one_needs_no_network(hub):
    for hub.fault, message in (("dead", "out of reach"), ("cut", "could not be downloaded"), ("dead", "out of reach")):
        with pytest.raises(EncoderUnavailable, match=message):
            Pretrained("someone/tiny").model()
    hub.fault = ""
    online = Pretrained("someone/tiny").model().get_input_embeddings().weight
    hub.fault, hub.requests = "dead", 0
    assert torch.equal(Pretrained("someone/tiny").model().get_input_embeddings().weight, online)
    assert hub.requests == 0
    assert Pretrained("someone/tiny").revision == "a" * 40


@pytest.mark.parametrize(
    ("error", "hint"),
    [
        (ImportError("Using SOCKS proxy, but the 'socksio' package is not installed."), "pip install socksio"),
        (OSError("[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed"), "SSL_CERT_FILE"),
    ],
)
def test_a_failed_connection_is_told_by_its_cause(error, hint, hub, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", fail)
    with pytest.raises(EncoderUnavailable, match=f"{hint}.*HF_ENDPOINT"):
        Pretrained("someone/tiny")


class MakesFolder:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_neither_pickled_weights_nor_a_checkpoint_run_code(tiny_encoders, tmp_path):
    folder = shutil.copytree(tiny_encoders["wordpiece"], tmp_path / "encoder")
    (folder / "model.safetensors").unlink()
    for name in ("pytorch_model.bin", "last.pt"):
        torch.save(MakesFolder(tmp_path / "ran"), folder / name)
    with pytest.raises(DataError, match="cannot be loaded"):
        Pretrained(str(folder)).model()
    with pytest.raises(DataError, match="damaged"):
        Checkpoints(folder, None, None).resume()
    assert not (tmp_path / "ran").exists()


def test_code_that_a_config_names_is_not_loaded(tiny_encoders, tmp_path):
    folder = shutil.copytree(tiny_encoders["wordpiece"], tmp_path / "encoder")
    (folder / "own.py").write_text("raise SystemExit")
    classes = {"AutoConfig": "own.Config", "AutoModelForTokenClassification": "own.Model"}
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(
        json.dumps(config | {"auto_map": classes, "attn_implementation": "someone/kernel"})
    )
    model = Pretrained(str(folder)).model()
    assert (type(model).__name__, model.config._attn_implementation) == ("BertForTokenClassification", "sdpa")
