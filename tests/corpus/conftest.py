import pytest

import lowres_ner
from lowres_ner import Document, Span


@pytest.fixture
def corpus():
    """A hundred records: each has a person, every tenth a place too."""
    return [
        Document(f"Dolma left Lhasa on day {n}", [Span(0, 5, "PER"), *[Span(11, 16, "LOC")] * (n % 10 == 0)], n)
        for n in range(100)
    ]


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, list):
            lowres_ner.write(content, path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
