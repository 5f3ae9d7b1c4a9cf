"""Whatever is done to a file, reading it ends in documents or in an error for the user."""

import io
import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lowres_ner

REGION = {"start": 0, "end": 2, "text": "ab", "labels": ["X"]}
SPAN = {"start": 0, "end": 2, "label": "X", "score": 0.5}
MENTION = {"start_offset": 0, "end_offset": 2, "entity_type": "X", "span_text": "ab", "identifier_type": "DIRECT"}
IN_HTML = {"start": "/p[1]", "startOffset": 0, "globalOffsets": {"start": 0, "end": 2}}
RECORDS = [
    {"id": 1, "text": "ab 😀 c", "entities": [SPAN], "tokens": [[0, 2]], "source": {"file": "a", "line": 1}},
    {"text": "ab", "spans": [SPAN], "tokens": [{"start": 0, "end": 2}], "answer": "accept", "meta": {}},
    {"text": "😀 ab c", "label": [[3, 5, "X"]]},
    {"id": 1, "data": {"text": "ab"}, "annotations": [{"result": [{"to_name": "text", "value": REGION}]}]},
    {"id": 1, "text": "ab", "label": [REGION], "annotation_id": 1},
    {"tokens": ["ab", "c"], "ner_tags": ["B-X", "O"], "text": "ab c"},
    ["ab c", {"entities": [[0, 2, "X"]]}],
    {"classes": [], "annotations": [["ab c", {"entities": [[0, 2, "X"]]}]]},
    {"tokenized_text": ["ab", "c"], "ner": [[0, 1, "X"]]},
    {"text": "ab", "doc_id": "a", "annotations": {"a": {"entity_mentions": [MENTION]}}},
    {"text": "ab", "entities": [MENTION]},
    {"text": "ab", "entities": [{"entity": "B-X", "word": "a", "start": 0, "end": 1, "score": 0.5}] * 2},
    {"text": "ab", "entities": [{"start_pos": 0, "end_pos": 2, "labels": [{"value": "X", "confidence": 1}]}]},
    {"text": "a\r\nb c", "label": [[2, 3, "X"]]},
    {"annotation_id": 1, "html": "<p>ab</p>", "label": [REGION | IN_HTML]},
    {"annotation_id": 1, "talk": [{"text": "ab"}], "label": [REGION | {"end": 0, "startOffset": 0, "endOffset": 2}]},
    {"paragraphs": [{"sentences": [{"tokens": [{"orth": "ab", "ner": "U-X"}]}]}]},
]
FILES = [
    *((".json", json.dumps(record)) for record in RECORDS),
    (".conll", "# text = ab c\n1\tab\tB-X\t-\n2\tc\tI-X\t-\n\n1\td\tO\t-\n"),
    (".txt", "ab B-X\nc E-X\n\nd O\n"),
    (".conll", "a N O\nb c N B-X\nd N B-Y Z\ne N O\nf N O\n"),
    (
        ".conllu",
        "# text = ab\n" + "".join(f"{n}\t{w}\t_\t_\t_\t_\t0\t_\t_\tNE=B-X\n" for n, w in [("1-2", "ab"), "1a", "2b"]),
    ),
    (".csv", 'annotation_id,annotator,id,label,text\n1,1,1,"' + json.dumps([REGION]).replace('"', '""') + '",ab\n'),
    (".csv", "text,entities\nab,\"[(0, 2, 'X')]\"\n"),
    (".iob", "ab|N|B-X c|N|O\n"),
    (".csv", "Sentence #,Word,Tag\n1,ab,B-X\n,c,O\n2,d,O\n"),
    (".csv", "tokens,ner_tags\n\"['ab', 'c']\",\"['B-X', 'O']\"\n"),
    (".ann", "T1\tX 0 2;3 4\tab c\n"),
    (".tsv", "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.B|value\n#Text=ab c\n1-1\t0-2\tab\tX[1]\n1-2\t3-4\tc\tX[1]\n"),
]
PIECES = [*" \t\n\r,|\"'#\\[]0O😀", "", "-1", "99", "I-X", "\\ud800"]
VALUES = [None, True, -1, 0, 10**30, 1.5, "", "x", "\ud800", [], [None], [[]], [{}], ["x"], {}, {"file": 1}]


def survives(suffix, content):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.txt").write_text("ab c")
        path = Path(folder, "a" + suffix if suffix == ".ann" else "b" + suffix)
        path.write_bytes(content.encode())
        for documents in (lowres_ner.read(path, keep_going=True), lowres_ner.read_inputs([path])):
            try:
                documents = list(documents)
            except lowres_ner.LowresNerError as error:
                assert folder in str(error) or str(error).startswith("a:")
                continue
            for format in ("jsonl", "conll", "csv", "label-studio"):
                lowres_ner.write(documents, stream := io.StringIO(), format)
                stream.getvalue().encode()


def replacements(value):
    yield from VALUES
    if isinstance(value, dict):
        for key, inner in value.items():
            yield {other: held for other, held in value.items() if other != key}
            yield from ({**value, key: new} for new in replacements(inner))
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            yield from ([*value[:index], new, *value[index + 1 :]] for new in replacements(inner))


@pytest.mark.parametrize("record", RECORDS, ids=range(len(RECORDS)))
def test_any_value_of_a_record_may_be_wrong(record):
    for damaged in replacements(record):
        survives(".json", json.dumps(record) + "\n" + json.dumps(damaged))


@given(st.sampled_from(FILES), st.lists(st.tuples(st.integers(0, 999), st.sampled_from(PIECES)), max_size=4))
def test_any_part_of_a_file_may_be_mistyped(file, edits):
    parts = re.findall(r"\w+|\W", file[1])
    for position, piece in edits:
        parts[position % len(parts)] = piece
    survives(file[0], "".join(parts))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('{"text": "a", "entities": [], "b": 1e999}', '1: .*"1e999" is too large a number'),
        ("a B-X\nb B-X\x01Y\n", "2: .* holds a control character"),
        (FILES[-1][1].replace("3-4\tc", "1-4\tb c"), "3: two tokens of this sentence overlap"),
    ],
)
def test_what_could_not_be_written_and_read_back_is_refused(read, content, complaint):
    with pytest.raises(lowres_ner.LowresNerError, match=complaint):
        read(content)
