import hashlib
import logging
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import lowres_ner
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


def test_one_file_is_split_and_all_of_it_is_pooled_for_folds(save, corpus, tmp_path):
    splits = load_splits(ANY, save("a.jsonl", corpus))
    assert [splits.train, splits.valid, splits.test] == divide(corpus, (8, 1, 1))
    lowres_ner.write(corpus, tmp_path / "brat", "brat")
    for data in (tmp_path / "a.jsonl", tmp_path / "brat", corpus):
        pooled = load_splits(ANY, data).pooled()
        assert (len(pooled.train), len(pooled.test)) == (100, 0)


def test_validation_is_carved_from_a_training_file_and_a_given_test_file_is_never_pooled(save, corpus):
    splits = load_splits(ANY, train=save("a.jsonl", corpus[:90]), test=save("b.jsonl", corpus[90:]))
    assert [splits.train, splits.valid] == divide(corpus[:90], (9, 1))
    assert splits.pooled().test == corpus[90:]


def test_a_folders_files_are_told_by_name_and_language(save, corpus, tmp_path, caplog):
    for name, size in {"train-ug": 5, "train-cn": 6, "IOB2_Dev": 2, "test": 1}.items():
        save(f"{name}.jsonl", corpus[:size])
    assert sizes(load_splits(UYGHUR, tmp_path)) == (5, 2, 1)
    assert "train-cn.jsonl" in caplog.text
    with pytest.raises(DataError, match=r"train-cn\.jsonl and train-ug\.jsonl"):
        load_splits(ANY, tmp_path)


def test_no_file_of_a_folder_is_left_out_in_silence(save, corpus, tmp_path, caplog):
    lowres_ner.split(save("all.jsonl", corpus[:90]), tmp_path)
    save("notes.txt", "Labelled in May.")
    assert sum(sizes(load_splits(ANY, tmp_path))) == 90
    assert "notes.txt is not used" in caplog.text
    save("latest.jsonl", corpus[90:])
    with pytest.raises(DataError, match=r"latest\.jsonl: this has labelled records"):
        load_splits(ANY, tmp_path)


def test_a_caller_may_do_without_labels(save, corpus):
    assert sizes(load_splits(UYGHUR, required=False)) == (0, 0, 0)
    assert sizes(load_splits(ANY, test=save("a.jsonl", corpus), required=False)) == (0, 0, 100)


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
    with pytest.raises(DataError, match=r'a\.conll:4: tag "I_PER"'):
        load_splits(ANY, save("a.conll", "a B-PER\n\nb O\nc I_PER\n"))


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
