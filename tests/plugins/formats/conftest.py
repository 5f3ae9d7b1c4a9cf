import json

import pytest

import lowres_ner


@pytest.fixture
def read(tmp_path):
    """Read text, bytes or records as a file. What was reported is left in `read.findings`."""

    def read(content, name="corpus.txt", **options):
        if not isinstance(content, str | bytes):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        read.findings = []
        return list(lowres_ner.read(tmp_path / name, report=read.findings.append, **options))

    return read


@pytest.fixture
def entities(read):
    def entities(*args, **options):
        return [(s.text, s.label) for document in read(*args, **options) for s in document.entities]

    return entities
