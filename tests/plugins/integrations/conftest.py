import pytest

import lowres_ner


@pytest.fixture(scope="session")
def crf(small_corpus, tmp_path_factory):
    return lowres_ner.run("ug", recipe="crf", data=small_corpus, out=tmp_path_factory.mktemp("crf")).folder


@pytest.fixture(scope="session")
def tagged(crf, small_corpus):
    """Some texts with the entities that the model itself finds."""
    documents = list(lowres_ner.load(crf).pipe(document.text for document in lowres_ner.read(small_corpus)))[:12]
    assert sum(len(document.entities) for document in documents) > 20
    return documents
