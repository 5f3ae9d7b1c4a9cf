import gzip
import json

import pytest

import lowres_ner
from lowres_ner.tagging.ensemble import Ensemble

TEXT = "😀 مەمەت\r\nقەشقەرگە باردى"


def test_tag_takes_one_text_or_many(tagger, connect):
    client = connect(tagger)
    one = client.post("/tag", json={"text": TEXT}).json()
    assert [(e["start"], e["end"], e["label"]) for e in one["entities"]] == [(2, 7, "NHCS"), (9, 17, "NS")]
    many = client.post("/tag", json={"texts": ["", TEXT]}).json()
    assert many == {"documents": [{"text": "", "entities": []}, one]}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b'{"text": 1}',
        b'{"text": "a", "texts": []}',
        rb'{"text": "\ud800"}',
        b"[" * 9999,
    ],
)
def test_a_bad_request_gets_a_message(tagger, connect, body):
    response = connect(tagger).post("/tag", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422) and isinstance(response.json()["detail"], str)


def test_the_api_is_documented_without_the_internet(tagger, connect):
    client = connect(tagger)
    assert "/tag" in client.get("/openapi.json").json()["paths"]
    page = client.get("/docs").text
    assert "POST /tag" in page and "//" not in page


def test_a_starter_model_tags_but_does_not_redact(fake, connect):
    client = connect(fake(starter=True))
    assert client.post("/tag", json={"text": TEXT}).status_code == 200
    assert "starter" in client.post("/redact", json={"text": TEXT}).json()["detail"]


def test_a_name_that_one_member_vetoes_is_not_tagged_but_is_redacted(fake, connect):
    suspicious, sure, text = fake({"ۋېمبۇز": ("B-NHCS", 0.6)}), fake(), "ۋېمبۇز كەلدى"
    tagger = lowres_ner.Tagger(Ensemble([suspicious.scorer, sure.scorer], geometric=True), sure.manifest)
    assert "ۋېمبۇز" in lowres_ner.Redactor(sure)(text).text
    assert lowres_ner.Redactor(tagger)(text).text == "[PERSON-1] كەلدى"
    assert connect(tagger).post("/redact", json={"text": text}).json()["text"] == "[PERSON-1] كەلدى"
    assert not tagger(text).entities


def test_every_route_has_a_schema_for_its_answer(tagger, connect):
    for path, methods in connect(tagger).get("/openapi.json").json()["paths"].items():
        for route in methods.values():
            content = route["responses"]["200"]["content"]
            assert "$ref" in json.dumps(content) or "application/json" not in content, path


def test_a_text_that_cannot_be_read_has_its_error_in_its_place_and_the_others_are_tagged(tagger, connect):
    body = json.dumps({"texts": [TEXT, "ལྷ་སར་ཕྱིན།", "\ud800", TEXT]})
    response = connect(tagger).post("/tag", content=body, headers={"Content-Type": "application/json"})
    first, foreign, broken, last = response.json()["documents"]
    assert response.status_code == 422 and response.json()["detail"] == foreign["error"]
    assert first == last and len(first["entities"]) == 2
    assert "texts[1]" in foreign["error"] and "texts[2]" in broken["error"]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [(".txt.gz", b"word " * 2_100_000), (".jsonl.gz", b'{"text": "a"}\n' * 20_000)],
    ids=["text", "records"],
)
def test_a_small_archive_of_too_much_text_is_refused(tagger, connect, suffix, content):
    response = connect(tagger).post(f"/extract?suffix={suffix}", content=gzip.compress(content, 1))
    assert response.status_code == 413 and "command line" in response.json()["detail"]


@pytest.mark.parametrize(("content", "cause"), [(b"", "is empty"), (b" \r\n", "no text"), (b"\xff\x00", "UTF-8")])
def test_a_file_without_text_gets_its_cause_and_no_path(tagger, connect, content, cause):
    detail = connect(tagger).post("/extract", content=content).json()["detail"]
    assert cause in detail and "file.txt" not in detail


@pytest.mark.parametrize(("entities", "length", "status"), [(100_001, 1, 413), (50, 100_000, 422)])
def test_a_table_cannot_be_made_to_fill_the_memory(tagger, connect, entities, length, status):
    document = {"text": "a" * 200_000, "entities": [{"start": 0, "end": length, "label": "NS"}] * entities}
    assert connect(tagger).post("/table", json={"documents": [document]}).status_code == status


def test_one_kazakh_text_that_cannot_be_transliterated_costs_no_other_its_entities(fake, connect):
    client, texts = connect(fake({"Алматы": "B-LOC"}, lang="kk")), ["Ol qwerty dep jazdy.", "Алматы"]
    assert len(client.post("/tag", json={"texts": texts}).json()["documents"][1]["entities"]) == 1
    results = client.post("/predict", json={"tasks": [{"data": {"text": text}} for text in texts]}).json()["results"]
    assert len(results[1]["result"]) == 1


def test_a_person_that_a_file_s_own_labels_name_is_hidden(tagger, connect):
    client, record = connect(tagger), {"text": "ۋېمبۇز كەلدى", "entities": [{"start": 0, "end": 6, "label": "PER"}]}
    pages = client.post("/extract?suffix=.jsonl", content=json.dumps(record)).json()["pages"]
    assert client.post("/redact", json={"pages": pages}).json()["pages"][0]["text"] == "[PERSON-1] كەلدى"
    assert client.post("/redact", json={"text": record["text"]}).json()["text"] == record["text"]


def test_text_under_a_picture_stays_hidden_between_extract_and_redact(tagger, connect):
    client, record = connect(tagger), {"text": "ۋېمبۇز كەلدى", "meta": {"covered": [[0, 6]]}}
    pages = client.post("/extract?suffix=.jsonl", content=json.dumps(record)).json()["pages"]
    assert client.post("/redact", json={"pages": pages}).json()["pages"][0]["text"].endswith("] كەلدى")


def test_a_text_of_too_many_words_is_not_redacted(tagger, connect, monkeypatch):
    monkeypatch.setattr("lowres_ner_server.api.MAX_REDACTED_WORDS", 100)
    client = connect(tagger)
    assert client.post("/redact", json={"text": "ئۇ " * 100}).status_code == 200
    assert client.post("/redact", json={"pages": [{"text": "ئۇ " * 51}] * 2}).status_code == 413
