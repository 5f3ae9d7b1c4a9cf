import os
import shutil

import numpy as np
import pytest

from lowres_ner.errors import UsageError
from lowres_ner.tagging.frozen_encoder import WordEncoder
from lowres_ner.transformer.frozen.cache import VectorCache
from lowres_ner.transformer.frozen.encoder import FrozenEncoder


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LOWRES_NER_CACHE", str(tmp_path / "cache"))


def test_the_encoder_reads_a_passage_once(tiny_encoders, monkeypatch):
    name, passages = str(tiny_encoders["unigram"]), [["a", "b"], ["the"]]
    first = FrozenEncoder(name)
    expected = first(passages)
    monkeypatch.setattr(WordEncoder, "__call__", None)
    again = FrozenEncoder(name, first.layers)
    assert again.folder == first.folder
    assert all(map(np.array_equal, again(passages), expected))


def test_a_changed_encoder_is_converted_again(tiny_encoders, tmp_path):
    folder = shutil.copytree(tiny_encoders["unigram"], tmp_path / "encoder")
    before = FrozenEncoder(str(folder))([["the"]])
    shutil.copytree(tiny_encoders["wordpiece"], folder, dirs_exist_ok=True)
    assert not np.array_equal(FrozenEncoder(str(folder))([["the"]]), before)


def test_the_cache_is_private_and_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setenv("LOWRES_NER_CACHE_MB", "1")
    cache = VectorCache()
    for key in (b"a", b"b", b"c"):
        cache.put({key: bytes(400_000)})
        cache.get([b"a"])
    assert cache.get([b"a", b"b", b"c"]).keys() == {b"a", b"c"}
    assert cache.path.stat().st_size < 1_000_000
    assert os.name == "nt" or cache.path.stat().st_mode & 0o777 == 0o600


def test_a_cap_of_zero_stores_nothing_and_a_bad_one_is_refused(monkeypatch):
    monkeypatch.setenv("LOWRES_NER_CACHE_MB", "0")
    (cache := VectorCache()).put({b"a": b"1"})
    assert not cache.path.exists()
    monkeypatch.setenv("LOWRES_NER_CACHE_MB", "2GB")
    with pytest.raises(UsageError, match="whole number"):
        VectorCache()


def test_a_damaged_cache_costs_only_a_warning(tiny_encoders, tmp_path, caplog):
    encoder = FrozenEncoder(str(tiny_encoders["unigram"]))
    (tmp_path / "cache" / "vectors.sqlite").write_bytes(b"no database" * 100)
    assert encoder([["a"]])[0].shape == (1, encoder.width)
    assert caplog.text.count("not cached") == 1
