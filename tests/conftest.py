import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import lowres_ner
from lowres_ner.cli.main import cli as group

# Tiny models gain nothing from threads. torch reads this when it is first imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# A shell starts a background job with Ctrl+C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOWRES_NER_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = os.environ.get("LOWRES_NER_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("LOWRES_NER_DATA does not name a folder of public corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def shared_formats(shared_data):
    folder = shared_data.parent / "formats"
    if not folder.is_dir():
        pytest.skip("there is no folder of annotation tools' files, formats/, beside LOWRES_NER_DATA")
    return folder


@pytest.fixture(scope="session")
def cli():
    def invoke(*args, input=None):
        return CliRunner().invoke(group, [str(arg) for arg in args], input=input, catch_exceptions=False)

    return invoke


@pytest.fixture(scope="session")
def process():
    """Start the command in a process of its own."""

    def start(*args, launcher=(sys.executable,), **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [*launcher, "-m", "lowres_ner", *map(str, args)]
        return subprocess.Popen(command, encoding="utf-8", **pipes | options)

    return start


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory):
    from lowres_ner.testing.encoders import tiny_encoder

    kinds = ("wordpiece", "unigram", "bpe")
    return {kind: tiny_encoder(tmp_path_factory.mktemp(kind), kind) for kind in kinds}


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory):
    """A hundred of the starter's records, as one file."""
    from lowres_ner_ug.starter import generate

    path = tmp_path_factory.mktemp("corpus") / "thefts.jsonl"
    lowres_ner.write(generate().train[:100], path)
    return path


@pytest.fixture(scope="session")
def quick_run(tiny_encoders, small_corpus):
    def run(out, kind="wordpiece", settings=(), **arguments):
        quick = {"train.epochs": 4, "train.rate": 0.01, "baseline": False, "ensemble.members": []} | dict(settings)
        defaults = {"encoder": tiny_encoders[kind], "data": small_corpus}
        return lowres_ner.run("ug", settings=quick, out=out, **defaults | arguments)

    return run


@pytest.fixture(scope="session")
def trained(quick_run, tmp_path_factory):
    """A finished run of a tiny encoder. Tests must leave it as it is."""
    return quick_run(tmp_path_factory.mktemp("trained"))
