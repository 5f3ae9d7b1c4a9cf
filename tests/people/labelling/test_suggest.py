import json
from dataclasses import replace

import numpy as np
import pytest

import lowres_ner
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.same_text import text_hash
from lowres_ner.errors import DataError
from lowres_ner.plugin import registry
from lowres_ner.text import Document, Span

UYGHUR = registry.languages["ug"]


def texts(documents):
    return [document.text for document in documents]


def test_doubtful_sentences_come_first_and_a_near_copy_comes_after_a_new_doubt(fake):
    tagger = fake({"زوڭتاي": ("B-NHCS", 0.55), "قوڭراق": ("B-NS", 0.62)})
    pool = [Document("ئۇ كەلدى. زوڭتاي كەلدى. زوڭتاي كەتتى."), Document("قوڭراق يىراق.")]
    chosen = lowres_ner.suggest(tagger, pool, 3)
    assert ["زوڭتاي" in text for text in texts(chosen)] == [True, False, True]
    assert chosen[1].entities == [Span(0, 6, "NS")]


def test_training_texts_and_repeats_are_left_out_however_they_are_typed(fake):
    known = {text_hash(UYGHUR, "Arab", text) for text in ("مەمەت كەلدى.", "ئۇ باردى. ئۇ قايتتى.")}
    pool = map(Document, ["ﻣﻪﻣﻪﺕ  كەلدى.", "ئۇ باردى. ئۇ قايتتى.", "ياسىن كەتتى.", "ياسىن كەتـتى.", "12."])
    assert texts(lowres_ner.suggest(fake(text_hashes=known), list(pool), 9)) == ["ياسىن كەتتى."]


def test_no_sentence_of_a_training_validation_or_test_record_is_offered(invented, tmp_path):
    sentences = invented(70)
    records = [replace(a, text=f"{a.text} {b.text}") for a, b in zip(sentences[:30], sentences[30:], strict=False)]
    run = lowres_ner.run("en", data=records, recipe="crf", out=tmp_path / "run")
    archive = [Document(" ".join(texts(sentences)))]
    assert set(texts(lowres_ner.suggest(run.folder, archive, 70))) == set(texts(sentences[60:]))


@pytest.mark.parametrize("files", [1, 12])
@pytest.mark.parametrize("to", ["jsonl", "label-studio"])
def test_suggested_sentences_of_one_document_stay_in_one_part(fake, invented, tmp_path, files, to):
    """A document is a file or, in a lone archive, a line."""
    (folder := tmp_path / "texts").mkdir()
    for number in range(12):
        with (folder / f"{number % files}.txt").open("a") as file:
            print(*texts(invented(5, 5 * number)), sep="\n" if files > 1 else " ", file=file)
    chosen = lowres_ner.suggest(fake(lang="und"), folder, 60)
    lowres_ner.write([own.with_entities([Span(0, 2, "PER")]) for own in chosen], tmp_path / "labelled.json", to)
    splits = load_splits(registry.languages["und"], tmp_path / "labelled.json")
    homes = [{int(own.text.split()[2]) // 5 for own in part} for part in (splits.train, splits.valid, splits.test)]
    assert all(homes) and sum(map(len, homes)) == 12


def test_the_command_writes_any_format_and_keeps_its_input(cli, model, starter, tmp_path):
    pool = tmp_path / "pool.txt"
    pool.write_text("\n".join(texts(starter.test)), encoding="utf-8")
    result = cli("suggest", "--model", model, pool, "-n", 5)
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(records) == 5 and all(record["entities"] and record["source"]["line"] for record in records)
    assert "B-" in cli("suggest", "--model", model, pool, "-n", 5, "--to", "conll").stdout
    assert cli("suggest", "--model", model, pool, "--out", pool, "--force").exit_code == 2
    assert cli("suggest", "--model", model, pool, "--out", model / "chosen.jsonl").exit_code == 2


def test_an_audit_ranks_a_planted_error_first_and_changes_no_label(cli, model, starter, tmp_path):
    records = list(starter.train[:40])
    wrong, *rest = records[7].entities
    records[7] = records[7].with_entities([replace(wrong, label="NATS"), *rest])
    lowres_ner.write(records, tmp_path / "corpus.jsonl")
    result = cli("suggest", "--audit", "--model", model, tmp_path / "corpus.jsonl", "-n", 4)
    first, *others = map(json.loads, result.stdout.splitlines())
    assert first["id"] == records[7].id and len(others) == 3
    assert first["entities"][0]["label"] == "NATS"
    assert [span["label"] for span in first["meta"]["audit"]["predicted"]] == [wrong.label]


def test_an_audit_finds_an_error_that_the_model_has_learned(fake, starter):
    records = list(starter.train[:45])
    records[30] = records[30].with_entities(span for span in records[30].entities if span.label != "NT")
    tagger = fake(text_hashes={text_hash(UYGHUR, "Arab", text) for text in texts(records)})
    learned = {tuple(example.forms): example.tags for example in lowres_ner.examples(records, UYGHUR, "Arab")}
    sure = 20 * np.eye(len(tagger.tags), dtype=np.float32)
    tagger.scorer = lambda passages: [sure[list(map(tagger.tags.index, learned[tuple(p)]))] for p in passages]
    assert tagger(records[30]).entities == records[30].entities
    assert records[30].id in [record.id for record in lowres_ner.audit(tagger, records, 9)]


@pytest.mark.parametrize(("spans", "message"), [([], "no labels"), ([Span(0, 2, "WHO")], 'the type "WHO"')])
def test_an_audit_needs_labels_that_the_model_knows(fake, spans, message):
    with pytest.raises(DataError, match=message):
        lowres_ner.audit(fake(), [Document("ئۇ كەلدى", spans)])


def test_one_path_needs_no_list(model, starter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lowres_ner.write(starter.test[:9], "pool.jsonl")
    for choose in (lowres_ner.suggest, lowres_ner.audit):
        assert len(chosen := choose(model, "pool.jsonl", 3)) == 3
        assert chosen == choose(model, ["pool.jsonl"], 3)
    redactions = []
    lowres_ner.redact(model, "pool.jsonl", types="NHCS", each=redactions.append)
    assert [done.original.text for done in redactions] == texts(starter.test[:9])
