"""The JSON and CSV of other taggers and annotation tools."""

import csv
import io
import json

import pytest

from lowres_ner.errors import DataError

TEXT = "Dolma left Lhasa"
FOUND = [("Dolma", "PER"), ("Lhasa", "LOC")]
TRIPLES = [[0, 5, "PER"], [11, 16, "LOC"]]
MENTIONS = [
    {"start_offset": start, "end_offset": end, "entity_type": label, "identifier_type": kind, "entity_id": label}
    for (start, end, label), kind in zip(TRIPLES, ["DIRECT", "NO_MASK"], strict=True)
]
PIECES = [("B-PER", 0, 3), ("I-PER", 3, 5), ("B-LOC", 11, 16)]


@pytest.mark.parametrize(
    "record",
    [
        [TEXT, {"entities": TRIPLES}],
        {"classes": ["PER", "LOC"], "annotations": [[TEXT, {"entities": TRIPLES}], None]},
        {"tokenized_text": TEXT.split(), "ner": [[0, 0, "PER"], [2, 2, "LOC"]]},
        {"text": TEXT, "entities": MENTIONS},
        {"text": TEXT, "doc_id": "a", "annotations": {"annotator1": {"entity_mentions": MENTIONS}}},
        {"text": TEXT, "entities": [{"entity_group": t, "start": s, "end": e, "word": "?"} for s, e, t in TRIPLES]},
        {"text": TEXT, "entities": [{"entity": t, "start": s, "end": e, "word": "##"} for t, s, e in PIECES]},
        {
            "text": TEXT,
            "labels": [{"value": "NEWS", "confidence": 1.0}],
            "entities": [
                {"start_pos": s, "end_pos": e, "labels": [{"value": t, "confidence": 1}]} for s, e, t in TRIPLES
            ],
            "relations": [],
            "tokens": [{"text": "Dolma", "start_pos": 0, "end_pos": 5, "labels": []}],
        },
    ],
    ids=["spacy", "annotator", "gliner", "tab", "tab-original", "pipeline", "subwords", "flair"],
)
def test_each_shape_reads_as_lines_and_as_a_list(entities, record):
    assert entities([record] * 2) == entities(json.dumps([record] * 2, indent=1)) == FOUND * 2


def test_a_gliner_span_past_the_last_token_is_refused(read):
    with pytest.raises(DataError, match=r":1: .*its text has 1 tokens"):
        read([{"tokenized_text": ["a"], "ner": [[0, 1, "X"]]}])


def test_tab_keeps_what_must_be_masked(read, entities):
    [document] = read(records := [{"text": TEXT, "entities": MENTIONS}])
    assert [(m["start"], m["identifier_type"]) for m in document.meta["mentions"]] == [(0, "DIRECT"), (11, "NO_MASK")]
    assert entities(records, format="tab:label=identifier_type") == [("Dolma", "DIRECT"), ("Lhasa", "NO_MASK")]


@pytest.mark.parametrize("start", ["Case 7\r\nHeard today\r\n", "😀\r\n😀 x\r\n"])
@pytest.mark.parametrize("counted", [lambda text: text, lambda text: text.replace("\r\n", "\n")])
def test_doccano_may_have_counted_a_line_end_as_one(read, start, counted):
    shift = len(counted(start).encode("utf-16-le")) // 2
    text = f"{start}{TEXT} now"
    record = {"text": text, "label": [[first + shift, last + shift, label] for first, last, label in TRIPLES]}
    [document] = read([record], format="doccano-utf16" if "😀" in start else None)
    assert (document.text, [(span.text, span.label) for span in document.entities]) == (text, FOUND)


def test_line_ends_in_doubt_need_the_option(entities):
    records = [{"text": "甲\r\n他住在拉萨很久", "label": [[5, 7, "LOC"]]}]
    with pytest.raises(DataError, match="--format doccano:crlf=1"):
        entities(records)
    assert entities(records, format="doccano:crlf=1") == [("拉萨", "LOC")]
    assert entities(records, format="doccano:crlf=2") == [("在拉", "LOC")]


@pytest.mark.parametrize(("text", "start"), [("a\r\nb\r\nLhasa.", 4), ("a\nb\nLhasa.", 6)])
def test_a_quoted_text_shows_that_line_ends_changed(entities, tmp_path, text, start):
    span = {"start": start, "end": start + 5, "text": "Lhasa", "label": "LOC"}
    assert entities([{"text": text, "spans": [span]}]) == [("Lhasa", "LOC")]
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert entities(f"T1\tLOC {start} {start + 5}\tLhasa\n", "a.ann") == [("Lhasa", "LOC")]


def task(field, *values):
    return [{"data": {"body": field}, "annotations": [{"result": [{"to_name": "body", "value": v} for v in values]}]}]


def in_html(start, end, text, label):
    place = {"start": "/p[1]/text()[1]", "end": "/p[1]/text()[1]", "startOffset": 0, "endOffset": 5}
    return place | {"globalOffsets": {"start": start, "end": end}, "text": text, "hypertextlabels": [label]}


def in_paragraph(index, label):
    return {"start": str(index), "end": str(index), "startOffset": 0, "endOffset": 5, "paragraphlabels": [label]}


@pytest.mark.parametrize(
    ("records", "text"),
    [
        (
            task(
                "<p>Dolma</p><p>&amp; <b>Lhasa</b></p>", in_html(0, 5, "Dolma", "PER"), in_html(7, 12, "Lhasa", "LOC")
            ),
            "Dolma\n& Lhasa",
        ),
        (
            task([{"text": "Dolma"}, {"text": "Lhasa!"}], in_paragraph(0, "PER"), in_paragraph(1, "LOC")),
            "Dolma\nLhasa!",
        ),
        (task(TEXT, *({"start": s, "end": e, "taxonomy": [[label]]} for s, e, label in TRIPLES)), TEXT),
        (
            task("/data/upload/3/0a1b2c3d-a%20b.txt", *({"start": s, "end": e, "labels": [t]} for s, e, t in TRIPLES)),
            TEXT,
        ),
    ],
    ids=["html", "paragraphs", "taxonomy", "upload"],
)
def test_every_kind_of_label_studio_region_is_read(read, tmp_path, records, text):
    (tmp_path / "a b.txt").write_text(TEXT)
    [document] = read(records)
    assert (document.text, [(span.text, span.label) for span in document.entities]) == (text, FOUND)


REGION = {"start": 0, "end": 5, "labels": ["PER"]}


@pytest.mark.parametrize(
    ("records", "complaint"),
    [
        (task("/data/upload/3/0a1b2c3d-case.txt", REGION), 'in place of its text .* Put "case.txt" in'),
        (task("/data/local-files/?d=cases/../case.txt"), 'Put "case.txt" in'),
        (task("s3://bucket/case.txt", REGION | {"start": 400, "end": 405}), 'Put "case.txt" in'),
        (task("https://example.org/sound.wav", REGION), "in place of a text"),
        (task("<p>Dolma</p>", in_html(0, 5, "", "PER")), "its place is not known"),
        (task("<p>Dolma left</p>", in_html(1, 6, "Dolma", "PER")), "should cover"),
        (task([{"text": "Dolma"}], in_paragraph(3, "PER")), "is not in the text"),
        ([{"data": {"text": None}, "annotations": [{"result": []}]}], '"text" is null'),
    ],
)
def test_a_task_that_cannot_be_read_names_the_cause(read, records, complaint):
    with pytest.raises(DataError, match=f"corpus.txt:1: .*{complaint}"):
        read(records)


def test_a_text_that_is_a_link_is_still_a_text(entities):
    link = "https://example.org/a"
    assert entities(task(link, {"start": 0, "end": len(link), "labels": ["URL"]})) == [(link, "URL")]


def table(*rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t")
def test_label_studios_csv_is_read_as_its_json_is(read, delimiter):
    regions = json.dumps([{"start": 3, "end": 8, "text": "Dolma", "labels": ["PER"]}])
    rows = [[1, 1, 7, regions, " a\nDolma"], [2, 1, 8, "", "Nobody"], ["", "", 9, "", "Not opened"]]
    documents = read(table(["annotation_id", "annotator", "id", "label", "text"], *rows, delimiter=delimiter), "a.csv")
    assert [(d.id, d.text, [s.text for s in d.entities]) for d in documents] == [
        (7, " a\nDolma", ["Dolma"]),
        (8, "Nobody", []),
    ]
    assert [finding.kind for finding in read.findings] == ["record-skipped"]


@pytest.mark.parametrize("spans", [json.dumps(TRIPLES), str(list(map(tuple, TRIPLES)))])
def test_a_table_may_hold_texts_with_their_spans(entities, spans):
    assert entities(table(["Text", "Entities"], [TEXT, spans]), "a.csv") == FOUND


@pytest.mark.parametrize("cell", ["Dolma", "see " + json.dumps([REGION])])
def test_a_cell_of_spans_that_was_typed_over_is_not_taken_for_no_entities(read, cell):
    rows = [[1, 1, json.dumps([REGION]), TEXT], [2, 1, cell, TEXT]]
    with pytest.raises(DataError, match=r"a\.csv:3: this is not valid JSON"):
        read(table(["annotation_id", "annotator", "label", "text"], *rows), "a.csv")


def test_options_name_a_tables_columns(entities):
    content = table(["No", "Söz", "Tag", "Fine"], [1, "Dolma", "B-X", "B-PER"], [2, "Lhasa", "B-X", "B-LOC"])
    assert entities(content, format="csv:token=söz,tag=Fine,sentence=No") == FOUND
    with pytest.raises(DataError, match='with "Coarse" among them'):
        entities(content, format="csv:tag=Coarse")


def test_a_webanno_span_without_width_is_counted(read, entities):
    content = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.NamedEntity|identifier|value\n\n"
        "#Text=Dolma left\n1-1\t0-5\tDolma\t*\tPER\t\n1-2\t6-10\tleft\t_\t_\t\n1-2.1\t6-6\t\t*\tPER\t\n"
    )
    assert entities(content) == [("Dolma", "PER")]
    assert [(finding.kind, finding.source.line) for finding in read.findings] == [("span-left-out", 7)]
