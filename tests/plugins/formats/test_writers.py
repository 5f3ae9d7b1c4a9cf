import csv
import io
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.plugin import EntityType, Schema
from lowres_ner.text import Source

CHARACTERS = 'ab1 \t\r\n#=,"\\|-ئەل拉萨ལྷ་😀\u200c\u202f\u2028\x85\xa0'
TEXT = "Dolma left Lhasa"


@st.composite
def corpora(draw, nested=True):
    documents = []
    for number in range(draw(st.integers(1, 3))):
        text = draw(st.text(CHARACTERS, max_size=20)) + "xy"
        solid = [index for index, character in enumerate(text) if not character.isspace()]
        edges = draw(st.lists(st.sampled_from(solid), min_size=2, max_size=6, unique=not nested))
        edges = edges if nested else sorted(edges)
        labels = st.sampled_from(["PER", "WORK-OF-ART", "O", "ئادەم"])
        spans = {Span(min(pair), max(pair) + 1, draw(labels)) for pair in zip(edges[::2], edges[1::2], strict=False)}
        meta = draw(st.dictionaries(st.sampled_from(["court", "text", "id"]), st.text(CHARACTERS, max_size=3)))
        documents.append(Document(text, list(spans), f"d{number}", meta))
    return documents


def round_trip(documents, format):
    with tempfile.TemporaryDirectory() as folder:
        lowres_ner.write(documents, Path(folder, "out"), format)
        return list(lowres_ner.read(Path(folder, "out")))


def written(documents, format, **options):
    lowres_ner.write(documents, stream := io.StringIO(newline=""), format, **options)
    return stream.getvalue()


@pytest.mark.parametrize("format", ["jsonl", "label-studio"])
@given(corpora())
def test_json_keeps_texts_spans_ids_and_metadata(format, documents):
    assert round_trip(documents, format) == documents


@given(corpora())
def test_brat_keeps_texts_spans_and_ids(documents):
    assert round_trip(documents, "brat") == [Document(d.text, d.entities, d.id) for d in documents]


@given(corpora(nested=False))
def test_huggingface_keeps_all_that_does_not_overlap(documents):
    back = round_trip(documents, "huggingface")
    assert [Document(d.text, d.entities, d.id, d.meta) for d in back] == documents


@given(corpora(nested=False))
def test_conll_keeps_all_but_the_spacing(documents):
    def solid(corpus):
        return [("".join(d.text.split()), [("".join(s.text.split()), s.label) for s in d.entities]) for d in corpus]

    assert solid(round_trip(documents, "conll")) == solid(documents)


def test_jsonl_keeps_sources_scores_and_tokens():
    document = Document(TEXT, [Span(0, 5, "PER", 0.5)], 0, {}, Source("a.pdf", page=2), [(0, 5), (6, 16)])
    [back] = round_trip([document], "jsonl")
    assert (back, back.source, back.entities[0].score) == (document, document.source, 0.5)


def test_a_span_that_columns_cannot_hold_is_listed_with_its_place(caplog):
    document = Document("Lhasa Bank", [Span(0, 10, "ORG"), Span(0, 5, "LOC")], source=Source("a", 4))
    assert written([document], "conll") == "Lhasa B-ORG\nBank I-ORG\n\n"
    assert 'a:4: the LOC span 0-5 "Lhasa" is left out' in caplog.text


@pytest.mark.parametrize(("score", "lines"), [(None, "Lhasa B-LOC\n, O\n\n"), (0.9, "Lhasa, B-LOC\n\n")])
def test_a_label_cuts_a_token_but_a_prediction_is_widened_to_it(score, lines):
    assert written([Document("Lhasa,", [Span(0, 5, "LOC", score)], tokens=[(0, 6)])], "conll") == lines


def test_a_models_labels_never_become_finished_annotations():
    found, nothing = Document(TEXT, [Span(0, 5, "PER", 0.9)]), Document("Nobody")
    for documents in ([nothing], [nothing, found]):
        tasks = json.loads(written(documents, "label-studio"))
        assert not any("annotations" in task for task in tasks)
    assert tasks[1]["predictions"][0]["result"][0]["value"]["labels"] == ["PER"]


def test_an_empty_record_among_peoples_labels_stays_finished():
    documents = [Document("Nobody"), Document(TEXT, [Span(0, 5, "PER")])]
    assert round_trip(documents, "label-studio") == documents


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@a", " =1", "\t1", "007", "650102199001011234"])
def test_a_spreadsheet_neither_runs_nor_changes_a_cell(text):
    document = Document(text, [Span(0, len(text), "=X")], "=id", source=Source("=file"))
    [row] = csv.DictReader(io.StringIO(written([document], "csv")[1:], newline=""))
    assert (row["text"], row["label"], row["id"], row["file"]) == ("'" + text, "'=X", "'=id", "'=file")


def test_csv_has_a_mark_the_page_and_the_readable_name():
    document = Document(TEXT, [Span(0, 5, "NHVI")], source=Source("a.pdf", page=2))
    text = written([document], "csv", schema=Schema("s", [EntityType("NHVI", "Victim")]))
    assert text.startswith("\N{BYTE ORDER MARK}file,")
    assert text.endswith("\r\na.pdf,2,,,Dolma,NHVI,Victim,0,5,,\r\n")


def test_ids_cannot_lead_out_of_the_brat_folder_or_collide(tmp_path):
    lowres_ner.write([Document(TEXT, id=name) for name in ("../a", "b", "B", "000001")], tmp_path / "o", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["o"]
    assert len(list(tmp_path.glob("o/*.txt"))) == 4


def test_html_keeps_markup_as_text():
    assert "&lt;b&gt;" in written([Document("<b>", [Span(0, 3, "X")])], "html")
