import pytest

import lowres_ner
from lowres_ner.errors import DataError

# Entities, as counted without this project's readers.
FORMATS = {
    "bioes-bmes/flair_bioes.txt": 12,
    "bioes-bmes/resume_dev.char.bmes": 165,
    "brat/192856_text.ann": 35,
    "brat/document0c.ann": 4,
    "conll2003/ner-token-per-line-conll2003.iob": 7,
    "doccano/entities_relations_fixture.jsonl": 4,
    "doccano/old_labels_mongolian.jsonl": 54,
    "label-studio/portfolio_export.conll": 103,
    "label-studio/portfolio_export.json": 103,
    "label-studio/portfolio_export_min.json": 103,
    "prodigy/fashion_brands_eval.jsonl": 23,
    "universal-ner/en_pud-ud-test.iob2": 105,
}
# Records, for the files whose entities their source does not count.
RECORDS = {
    "doccano/old_annotations.jsonl": 2,
    "huggingface/tner.csv": 100,
    "kaggle-csv/ner_dataset.csv": 100,
    "kaggle-csv/sinhala_bare_tags.csv": 21,
    "label-studio/estnltk_export.json": 1,
    "label-studio/estnltk_export_min.json": 1,
    "spacy/ner-sent-per-line.iob": 2,
    "spacy/ner-token-per-line.json": 3,
    "webanno-tsv3/stacked_spans.tsv": 1,
    "webanno-tsv3/test_input.tsv": 2,
    "webanno-tsv3/test_input_v3.3.tsv": 1,
}
DATA = {
    "bilegalnerd/train-ug.txt": 12_516,
    "bilegalnerd/valid-ug.txt": 1_445,
    "bilegalnerd/test-ug.txt": 1_655,
    "kaznerd/IOB2_valid.txt": 13_483,
    "kaznerd/IOB2_test.txt": 13_508,
    "masakhaner-amh/train.txt": 2_247,
    "masakhaner-amh/dev.txt": 328,
    "masakhaner-amh/test.txt": 558,
    "mongolian-ner/NER_v1.0.json.gz": 17_461,
    "tab/train.jsonl": 4_368,
    "wikiann-ug/wikiann-ug.bio": 2_187,
    "wikiann-ug/wikiann-ug_train.bio": 1_743,
    "wikiann-ug/wikiann-ug_dev.bio": 222,
    "wikiann-ug/wikiann-ug_test.bio": 222,
}


def count(path):
    return sum(len(document.entities) for document in lowres_ner.read(path))


def test_annotation_tools_files_read_with_their_counts(shared_formats):
    assert {name: count(shared_formats / name) for name in FORMATS} == FORMATS
    assert {name: len(list(lowres_ner.read(shared_formats / name))) for name in RECORDS} == RECORDS


def test_public_corpora_read_with_their_counts(shared_data):
    assert {name: count(shared_data / name) for name in DATA} == DATA


def test_the_chinese_sides_illegal_tags_are_all_found(shared_data):
    findings = []
    list(lowres_ner.read(shared_data / "bilegalnerd/train-cn.txt", report=findings.append))
    assert [finding.kind for finding in findings] == ["illegal-tag"] * 21


def test_doccanos_span_out_of_range_is_named(shared_formats):
    with pytest.raises(DataError, match=r'label_fixture.jsonl:3: .*span 0-1 \("PER"\) is out of range'):
        count(shared_formats / "doccano/label_fixture.jsonl")
