import hashlib
import logging
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lowres_ner import Document, Span
from lowres_ner.corpus.datasets import dataset_files
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.schemas import resolve_schema
from lowres_ner.corpus.splitting import divide
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import DataFile, Dataset, Splits, registry

ANY, UYGHUR = registry.languages["und"], registry.languages["ug"]


def sizes(splits):
    return len(splits.train), len(splits.valid), len(splits.test)


def test_one_file_is_split_8_1_1_and_balanced_by_type(save, corpus):
    splits = load_splits(ANY, save("a.jsonl", corpus))
    assert sizes(splits) == (80, 10, 10)
    assert [sum(len(d.entities) == 2 for d in part) for part in (splits.valid, splits.test)] == [1, 1]


def test_a_seed_always_gives_the_same_split(corpus):
    assert [document.id for document in divide(corpus, (8, 1, 1), 0)[2]] == [
        14,
        17,
        23,
        28,
        33,
        37,
        42,
        82,
        90,
        92,
    ]
    assert divide(corpus, (8, 1, 1), 1) != divide(corpus, (8, 1, 1), 0)


@given(st.lists(st.integers(0, 12)), st.integers(0, 9))
def test_no_record_is_lost_no_part_is_empty_and_duplicates_stay_together(numbers, seed):
    documents = [
        Document(("Text {}", "text  {}\u200f")[i % 2].format(n), id=n) for i, n in enumerate([*numbers, 20, 21, 22])
    ]
    parts = divide(documents, (8, 1, 1), seed)
    assert all(parts)
    assert Counter(d.id for part in parts for d in part) == Counter(d.id for d in documents)
    assert sum(len({d.id for d in part}) for part in parts) == len({d.id for d in documents})


def test_validation_is_carved_from_a_lone_training_file(save, corpus):
    assert sizes(load_splits(ANY, train=save("a.jsonl", corpus))) == (90, 10, 0)


def test_a_folders_files_are_told_by_name_and_language(save, corpus, tmp_path):
    for name, size in {"train-ug": 5, "train-cn": 6, "IOB2_Dev": 2, "test": 1, "latest": 3}.items():
        save(f"{name}.jsonl", corpus[:size])
    assert sizes(load_splits(UYGHUR, tmp_path)) == (5, 2, 1)
    with pytest.raises(DataError, match=r"train-cn\.jsonl and train-ug\.jsonl"):
        load_splits(ANY, tmp_path)


@pytest.mark.parametrize(
    ("arguments", "error", "complaint"),
    [
        ({}, UsageError, "no starter corpus. Supply"),
        ({"data": "bilegalner"}, UsageError, 'Did you mean "bilegalnerd"'),
        ({"data": "gone.conll"}, DataError, "gone.conll: there is no such file"),
        ({"data": "a", "train": "b"}, UsageError, "not both"),
        ({"test": "b"}, UsageError, "need a --train"),
    ],
)
def test_wrong_arguments_say_what_to_give(arguments, error, complaint):
    with pytest.raises(error, match=complaint):
        load_splits(ANY, **arguments)


def test_an_illegal_tag_stops_training_data_from_loading(save):
    with pytest.raises(DataError, match=r'a\.conll:4: tag "I-PER"'):
        load_splits(ANY, save("a.conll", "a B-PER\n\nb O\nc I-PER\n"))


def test_a_named_data_set_shows_its_terms(shared_data, caplog):
    caplog.set_level(logging.INFO, "lowres_ner")
    assert sizes(load_splits(UYGHUR, "bilegalnerd")) == (2613, 327, 327)
    assert "research use only" in caplog.text


def test_a_data_set_is_downloaded_once_and_checked(save, tmp_path, monkeypatch):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setenv("LOWRES_NER_DATA", str(tmp_path / "local"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served = save("served/a.txt", "a O\n")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served.parent))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def fetch(content):
        file = DataFile("a.txt", f"http://127.0.0.1:{server.server_port}/a.txt", hashlib.sha256(content).hexdigest())
        return dataset_files(Dataset("set", "und", "", "", {"all": file}))["all"].read_bytes()

    try:
        with pytest.raises(DataError, match="checksum differs"):
            fetch(b"other")
        assert fetch(b"a O\n") == b"a O\n"
        served.unlink()
        assert fetch(b"a O\n") == b"a O\n"
        with pytest.raises(DataError, match=r"could not be downloaded.*LOWRES_NER_DATA"):
            fetch(b"other")
        (tmp_path / "local").mkdir()
        save("local/set/a.txt", "local")
        assert fetch(b"local") == b"local"
        with pytest.raises(DataError, match="checksum differs"):
            fetch(b"a O\n")
    finally:
        server.shutdown()
        server.server_close()


def labelled(*labels):
    return Splits([Document("a", [Span(0, 1, label)]) for label in labels], [], [])


def test_a_schema_from_the_data_knows_people_and_places():
    schema = resolve_schema(None, labelled("Person", "GPE", "CROP"), ANY)
    assert [(t.name, t.person, t.place) for t in schema.types] == [
        ("CROP", False, False),
        ("GPE", False, True),
        ("Person", True, False),
    ]


def test_a_languages_type_still_names_a_person_beside_a_new_type():
    assert resolve_schema(None, labelled("NHVI", "CROP"), UYGHUR)["NHVI"].person


def test_a_toml_schema_must_hold_the_datas_types_and_only_known_keys(save):
    path = save("s.toml", '[types.W]\ntitle = "Witness"\nperson = true\n')
    assert resolve_schema(path, labelled("W"), ANY)["W"].person
    with pytest.raises(DataError, match='type "X" is not in'):
        resolve_schema(path, labelled("X"), ANY)
    with pytest.raises(DataError, match=r'"persn".*not a known key'):
        resolve_schema(save("t.toml", "[types.W]\npersn = true\n"), labelled("W"), ANY)
