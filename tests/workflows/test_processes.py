"""Two real CPU processes under torchrun."""

import contextlib
import json
import os
import socket
import sys
import time

import psutil
import pytest

import lowres_ner


@pytest.fixture
def two(process):
    def start(*args):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        place = ("--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}")
        loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
        launcher = (sys.executable, "-m", "torch.distributed.run", *place)
        return process(*args, launcher=launcher, env=os.environ | loopback | {"CUDA_VISIBLE_DEVICES": ""})

    return start


def finish(running):
    out, errors = running.communicate(timeout=300)
    assert running.returncode == 0, errors
    return out, errors


def test_a_run_resumes_after_a_worker_is_killed(two, tiny_encoders, small_corpus, tmp_path):
    def command(out):
        settings = (
            "train.epochs=6",
            "train.rate=0.01",
            "baseline=false",
            "export.int8=false",
            "train.precision=float32",
            "ensemble.members=[]",
        )
        sets = [part for setting in settings for part in ("--set", setting)]
        return (
            "run",
            "--lang",
            "ug",
            "--encoder",
            tiny_encoders["wordpiece"],
            "--data",
            small_corpus,
            *sets,
            "--out",
            out,
        )

    killed = two(*command(tmp_path / "cut"))
    while not (tmp_path / "cut/unfinished/model/checkpoint/last.pt").exists():
        assert killed.poll() is None, killed.communicate()[1]
        time.sleep(0.01)
    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(killed.pid).children()[-1].kill()
    killed.communicate(timeout=300)
    assert killed.returncode != 0
    out, errors = finish(two(*command(tmp_path / "cut")))
    assert errors.count("Resuming from step") == 1
    assert out.count("Test: F1") == 1

    finish(two(*command(tmp_path / "whole")))
    cut, whole = ((tmp_path / name / "model/model.safetensors").read_bytes() for name in ("cut", "whole"))
    assert cut == whole
    metrics = json.loads((tmp_path / "cut/metrics.json").read_text("utf-8"))
    assert metrics["training"]["processes"] == 2
    # The processes shared the validation records in training; the final score is one process's.
    assert max(epoch["valid_f1"] for epoch in metrics["history"]) == metrics["valid"]["f1"] > 0.4


def test_each_document_is_tagged_once_and_in_order(two, trained, small_corpus, tmp_path):
    texts = [f"{number} {document.text}" for number, document in enumerate(list(lowres_ner.read(small_corpus)) * 6)][
        :-1
    ]
    (tmp_path / "in.txt").write_text("\n".join(texts), encoding="utf-8")
    finish(two("predict", "--model", trained.folder, tmp_path / "in.txt", "--out", tmp_path / "two.jsonl"))
    lowres_ner.predict(trained, tmp_path / "in.txt", out=tmp_path / "one.jsonl")
    assert (tmp_path / "two.jsonl").read_bytes() == (tmp_path / "one.jsonl").read_bytes()


def test_a_benchmark_trains_its_cells_on_both_and_prints_one_table(two, tiny_encoders, small_corpus, tmp_path):
    grid = (
        "--lang",
        "ug",
        "--data",
        small_corpus,
        "--encoder",
        tiny_encoders["wordpiece"],
        "--set",
        "train.epochs=1",
    )
    out, _ = finish(
        two("benchmark", *grid, "--set", "baseline=false", "--set", "ensemble.members=[]", "--out", tmp_path)
    )
    (metrics,) = tmp_path.glob("cells/*/metrics.json")
    assert json.loads(metrics.read_text("utf-8"))["training"]["processes"] == 2
    assert out.strip() == (tmp_path / "results.md").read_text("utf-8").strip()


def test_two_processes_adapt_and_train_an_ensemble(two, tiny_encoders, small_corpus, tmp_path):
    (text := tmp_path / "text.txt").write_text("بۈگۈن ھاۋا ناھايىتى ياخشى بولدى\n" * 20, encoding="utf-8")
    settings = ("train.epochs=3", "train.rate=0.01", "baseline=false", "export.int8=false", 'ensemble.members=["crf"]')
    data = ("--lang", "ug", "--encoder", tiny_encoders["unigram"], "--data", small_corpus, "--text", text)
    sets = [f"--set={setting}" for setting in settings]
    _, errors = finish(two("run", *data, "--recipe", "best", *sets, "--out", tmp_path / "run"))
    assert "First it adapts" in errors and errors.count("member crf") == 1
    assert json.loads((tmp_path / "run/metrics.json").read_text("utf-8"))["test"]["f1"] > 0.5
