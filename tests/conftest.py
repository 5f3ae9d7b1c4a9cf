import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from lowres_ner.cli.main import cli as group

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
