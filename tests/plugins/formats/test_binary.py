"""Parquet, `datasets` and spaCy's DocBin, each written by its own library."""

import io
import random
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

import lowres_ner
from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.plugin import InputFile, registry

datasets = pytest.importorskip("datasets")
pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")

NAMES = ["B-LOC", "O", "B-PER"]
TEXT = "Dolma left Lhasa"
FOUND = [("Dolma", "PER"), ("Lhasa", "LOC")]


def found(documents):
    return [(span.text, span.label) for document in documents for span in document.entities]


def numbered(tags=(2, 1, 0)):
    data = datasets.Dataset.from_dict({"id": ["a"], "tokens": [TEXT.split()], "ner_tags": [list(tags)]})
    return data.cast_column("ner_tags", datasets.List(datasets.ClassLabel(names=NAMES)))


def parquet(table, **options):
    pq.write_table(table, stream := io.BytesIO(), **options)
    return stream.getvalue()


def arrow(table, **options):
    with pa.ipc.new_stream(stream := io.BytesIO(), table.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write(table)
    return stream.getvalue()


def docbin(*changes):
    spacy = pytest.importorskip("spacy")
    docs = [spacy.tokens.Doc(spacy.vocab.Vocab(), TEXT.split(), [True, True, False]) for _ in changes]
    for doc, change in zip(docs, changes, strict=True):
        change(doc, [doc.char_span(0, 5, "PER"), doc.char_span(11, 16, "LOC")])
    return spacy.tokens.DocBin(docs=docs).to_bytes()


def set_ents(doc, spans):
    doc.ents = spans


def test_numbered_tags_get_the_names_that_the_data_set_has(entities, tmp_path):
    numbered().to_parquet(stream := io.BytesIO())
    assert entities(stream.getvalue(), "a.parquet") == entities(stream.getvalue(), "no-suffix") == FOUND
    numbered().save_to_disk(tmp_path / "one")
    datasets.load_from_disk(tmp_path / "one").map(lambda row: row)  # This leaves a cache file there.
    assert found(lowres_ner.read(tmp_path / "one")) == FOUND
    datasets.DatasetDict(train=numbered(), test=numbered()).save_to_disk(tmp_path / "two")
    assert found(lowres_ner.read(tmp_path / "two")) == FOUND * 2


@pytest.mark.parametrize(
    "data",
    [
        numbered,
        lambda: numbered().with_format("numpy"),
        lambda: numbered().to_iterable_dataset(),
        lambda: pa.table({"words": [TEXT.split()], "tags": [["B-PER", "O", "B-LOC"]]}).to_pandas(),
        lambda: [(TEXT, {"entities": [(0, 5, "PER"), (11, 16, "LOC")]})],
    ],
)
def test_data_in_memory_is_read_without_a_file(data):
    assert found(registry.formats["datasets"].from_object(data(), InputFile(Path("<train>"), pytest.fail))) == FOUND


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT, "spans": [{"start": 0, "end": 5, "label": "PER"}, {"start": 11, "end": 16, "label": "LOC"}]},
        {"text": TEXT, "entities": {"start": [0, 11], "end": [5, 16], "label": ["PER", "LOC"]}},
        {"tokens": TEXT.split(), "ner_tags": ["B-PER", "O", "B-LOC"], "picture": b"\xff", "weight": float("nan")},
    ],
)
def test_a_parquet_row_may_have_any_of_the_json_shapes(read, row):
    documents = read(parquet(pa.Table.from_pylist([row] * 3), row_group_size=2), "a.parquet")
    assert (found(documents), [(d.source.line, d.meta) for d in documents]) == (FOUND * 3, [(1, {}), (2, {}), (3, {})])


def test_numbered_tags_in_memory_take_no_names_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "labels.txt").write_text("O")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DataError, match="cast their column to ClassLabel"):
        list(lowres_ner.read([{"tokens": ["a"], "ner_tags": [0]}]))


def test_rows_that_nobody_labelled_are_skipped_and_counted(read):
    both = datasets.concatenate_datasets([numbered([-1] * 3), numbered()])
    assert found(read(parquet(both.data.table), "a.parquet")) == FOUND
    assert [(finding.kind, finding.source.line) for finding in read.findings] == [("record-skipped", 1)]


def test_a_docbin_gives_its_entities_or_its_spans(read):
    content = docbin(
        set_ents,
        lambda doc, spans: None,
        lambda doc, spans: doc.spans.update(sc=spans),
        lambda doc, _: set_ents(doc, []),
    )
    documents = read(content, "a.spacy")
    assert [(document.text, found([document])) for document in documents] == [(TEXT, FOUND), (TEXT, FOUND), (TEXT, [])]
    assert [(finding.kind, finding.source.line) for finding in read.findings] == [("record-skipped", 2)]


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.parquet", lambda: parquet(numbered().data.table)[:-9], "not a whole Parquet file"),
        (
            "a.parquet",
            lambda: parquet(pa.table({"body": ["a"]})),
            '1: this row has no "tokens" and no "text", but "body"',
        ),
        ("a.parquet", lambda: parquet(pa.table({"tokens": [["a"]], "tags": [[1]]})), "the tags are numbers"),
        ("a.arrow", lambda: arrow(numbered().data.table)[:-30], "not a whole Arrow file"),
        ("a.arrow", lambda: arrow(pa.table({"text": ["a" * 999]}), compression="zstd"), "compressed"),
        ("a.spacy", lambda: docbin(set_ents)[:-9], "not a whole spaCy file .it is cut short"),
        ("a.spacy", lambda: zlib.compress(b"other"), "not a whole spaCy file"),
    ],
)
def test_a_bad_file_names_the_cause(read, name, content, complaint):
    with pytest.raises(DataError, match=f"{name}:.*{complaint}"):
        read(content(), name)


def test_a_damaged_description_of_a_column_does_not_abort_the_process(read):
    content = parquet(pa.table({"tokens": [["a", "b"]]}))
    # In thrift, the histogram of definition levels: a list of four counts. Make it five.
    damaged = content.replace(b"\x19\x46\0\0\0\x04", b"\x19\x56\0\0\0\0\x04")
    size = int.from_bytes(content[-8:-4], "little") + 1
    with pytest.raises(DataError, match=r"not a whole Parquet file .*histogram"):
        read(damaged[:-8] + size.to_bytes(4, "little") + b"PAR1", "a.parquet")


def test_a_missing_library_gives_the_install_command(read, monkeypatch):
    content = parquet(numbered().data.table)
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(LowresNerError, match='needs the "parquet" extra'):
        read(content, "a.parquet")


@pytest.mark.parametrize(
    ("name", "content", "pack"),
    [
        ("a.parquet", lambda: parquet(numbered().data.table, compression=None), bytes),
        ("a.arrow", lambda: arrow(numbered().data.table), bytes),
        ("a.spacy", lambda: zlib.decompress(docbin(set_ents)), zlib.compress),
    ],
)
def test_any_byte_may_be_wrong(read, name, content, pack):
    whole, chance, outcomes = content(), random.Random(0), []
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.choice([0, 1, 127, 255])
        with suppress(DataError):
            lowres_ner.write(read(pack(damaged), name), stream := io.StringIO(), "jsonl")
            outcomes.append(stream.getvalue().encode())
    assert 0 < len(outcomes) < 150
