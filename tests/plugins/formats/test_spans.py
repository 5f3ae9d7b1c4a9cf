import json

import pytest

import lowres_ner
from lowres_ner.errors import DataError

TEXT = "Dolma left Lhasa"
ADLAM = "𞤀𞤣 Labe"


def annotation(*spans, **fields):
    values = [{"start": start, "end": end, "labels": [label]} for start, end, label in spans]
    return {"result": [{"type": "labels", "to_name": "text", "value": value} for value in values], **fields}


def kinds(read):
    return [finding.kind for finding in read.findings]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "entities": [{"start": 0, "end": 5, "label": "PER"}]},
        {"text": TEXT, "entities": [{"start_offset": 0, "end_offset": 5, "label": "PER"}]},
        {"text": TEXT, "labels": [[0, 5, "PER"]]},
        {"data": TEXT, "label": [[0, 5, "PER"]]},
        {"text": TEXT, "spans": [{"start": 0, "end": 5, "label": "PER"}], "answer": "accept"},
        {"data": {"body": TEXT}, "annotations": [annotation((0, 5, "PER"))]},
        {"a": "x", "b": TEXT, "ner": [{"start": 0, "end": 5, "text": "Dolma", "labels": ["PER"]}]},
        {"tokens": TEXT.split(), "ner_tags": ["B-PER", "O", "O"], "spans": ["PER: Dolma"]},
    ],
)
def test_each_shape_reads_as_lines_and_as_a_list(entities, record):
    assert entities([record]) == entities(json.dumps([record], indent=1)) == [("Dolma", "PER")]


def test_unfinished_tasks_are_skipped_and_counted_but_a_finished_empty_one_is_kept(read):
    rest = [
        {"annotations": []},
        {"drafts": [annotation((0, 5, "PER"))]},
        {"predictions": [annotation((0, 5, "PER"))]},
        {"annotations": [annotation(was_cancelled=True)]},
        {"annotations": [annotation((0, 5, "PER"), last_action="rejected")]},
        {"annotations": [annotation()]},
    ]
    documents = read([{"id": n, "data": {"text": TEXT}, **fields} for n, fields in enumerate(rest)])
    assert [(document.id, document.entities) for document in documents] == [(5, [])]
    assert kinds(read) == ["record-skipped"] * 5


def test_json_min_skips_unopened_tasks_and_reads_one_annotator(read):
    region = {"start": 0, "end": 5, "labels": ["PER"]}
    rows = [{"id": 1}, {"id": 2, "annotation_id": 7}, {"id": 2, "annotation_id": 8, "label": [region]}]
    assert [(d.id, d.entities) for d in read([{"text": TEXT, **row} for row in rows])] == [(2, [])]
    assert kinds(read) == ["record-skipped", "several-annotators", "span-left-out"]


def test_the_ground_truth_wins_and_the_other_annotators_spans_are_listed(read, entities):
    both = [annotation((0, 5, "PER")), annotation((11, 16, "LOC"), ground_truth=True)]
    assert entities([{"data": {"text": TEXT}, "annotations": both}]) == [("Lhasa", "LOC")]
    assert "PER span 0-5" in read.findings[-1].message


def test_only_accepted_prodigy_tasks_count(read):
    answers = [{"answer": "reject"}, {"answer": "ignore"}, {}, {"answer": "accept"}]
    assert len(read([{"text": TEXT, "_task_hash": 1, **answer} for answer in answers])) == 1
    assert kinds(read) == ["record-skipped"] * 3


def test_texts_without_labels_are_no_corpus(read):
    with pytest.raises(DataError, match="no labelled record"):
        read([{"text": TEXT}])


@pytest.mark.parametrize("offsets", [(3, 7), (5, 9)])
def test_doccano_offsets_are_read_in_the_unit_that_fits(entities, offsets):
    assert entities([{"text": ADLAM + " town", "label": [[*offsets, "LOC"]]}]) == [("Labe", "LOC")]


def test_doccano_offsets_that_fit_both_units_need_the_format_named(entities):
    records = [{"text": "😀😀 a b", "label": [[5, 6, "X"]]}]
    with pytest.raises(DataError, match="--format doccano-utf16"):
        entities(records)
    assert entities(records, format="doccano-utf16") == [("a", "X")]
    assert entities(records, format="jsonl") == [("b", "X")]


def test_an_offset_inside_a_surrogate_pair_is_refused(read):
    with pytest.raises(DataError, match="inside a character"):
        read([{"text": ADLAM, "label": [[1, 4, "X"]]}], format="doccano-utf16")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"text": "ab", "entities": [[0, 9, "PER"]]}', 'span 0-9 ."PER". is empty or out of range'),
        ('{"text": "ab", "entities": [{"start": 0, "end": 1, "label": "X", "text": "b"}]}', "should cover"),
        ('{"text": "a\\ud83d", "entities": []}', "lone surrogate"),
        ('{"text": "a", "entities": [], "meta": ' + "[" * 150 + "]" * 150 + "}", "nested over 100"),
        ("[" * 100_000, "nested over 100"),
        ('{"text": "a"', "not valid JSON"),
        ("3", "not a JSON object"),
    ],
    ids=range(7),
)
def test_a_bad_record_is_named_with_its_line(read, line, complaint):
    with pytest.raises(DataError, match=f"corpus.txt:2: .*{complaint}"):
        read('{"text": "a", "entities": []}\n' + line)


@pytest.mark.parametrize(
    ("name", "names"),
    [
        ("labels.txt", "B-PER\nO\n"),
        ("label.json", '{"O": 1, "B-PER": 0}'),
        ("dataset_info.json", '{"features": {"ner_tags": {"feature": {"names": ["B-PER", "O"]}}}}'),
    ],
)
def test_numbered_tags_are_never_guessed(entities, tmp_path, name, names):
    records = [{"tokens": ["Dolma", "left"], "ner_tags": [0, 1]}]
    with pytest.raises(DataError, match=r"labels\.txt"):
        entities(records)
    (tmp_path / name).write_text(names)
    assert entities(records) == [("Dolma", "PER")]


@pytest.mark.parametrize(("start", "mark"), [(6, ""), (4, ""), (6, "\N{BYTE ORDER MARK}"), (7, "\ufeff")])
def test_brat_offsets_survive_line_ends_and_a_mark(entities, tmp_path, start, mark):
    (tmp_path / "a.txt").write_bytes(f"{mark}a\r\nb\r\nLhasa.".encode())
    assert entities(f"T1\tLOC {start} {start + 5}\tLhasa\n", "a.ann") == [("Lhasa", "LOC")]


def test_a_discontinuous_span_covers_its_gaps_and_is_reported(read, entities, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    assert entities("T1\tX 0 5;11 16\tDolma Lhasa\nR1\tR Arg1:T1 Arg2:T1\n", "a.ann") == [(TEXT, "X")]
    assert kinds(read) == ["discontinuous-span"]


def test_a_brat_text_without_its_ann_file_is_counted(tmp_path):
    for name, content in {"a.txt": TEXT, "a.ann": "T1\tPER 0 5\tDolma", "b.txt": TEXT}.items():
        (tmp_path / name).write_text(content)
    findings = []
    assert len(list(lowres_ner.read(tmp_path, report=findings.append))) == 1
    assert [finding.kind for finding in findings] == ["record-skipped"]


def test_webanno_counts_utf16_and_reads_parts_of_tokens(entities):
    content = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=x.lexmorph.POS|PosValue\n#T_SP=x.NamedEntity|identifier|value\n\n\n"
        "#Text=😀 Lhasan\n1-1\t0-2\t😀\tX\t_\t_\n1-2\t3-9\tLhasan\tN\t_\t_\n"
        "1-2.1\t3-8\tLhasa\t_\t*\tLOC\\_1\n"
        "\n#Text=Dolma T\n2-1\t10-15\tDolma\tN\t*[1]\tPER[1]\n2-2\t16-17\tT\tN\t*[1]\tPER[1]\n"
    )
    assert entities(content) == [("Lhasa", "LOC_1"), ("Dolma T", "PER")]
