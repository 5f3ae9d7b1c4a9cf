"""Small valid files to start fuzzing from. A form feed parts the files of a brat pair, a DOCX or an XLSX."""

import gzip
import io
import json

import lowres_ner
from lowres_ner.text import Document, Source, Span

DOCUMENTS = [
    Document("Dolma 😀 left New Lhasa.", [Span(0, 5, "PER"), Span(13, 22, "LOC", 0.5)], 1, {"a": [1]}, Source("a", 1)),
    Document("ئەركىن كەلدى\r\nབོད་ཡིག", [Span(0, 6, "PER")], "b", tokens=[(0, 6), (7, 12), (14, 18), (18, 21)]),
]
_REGION = {"start": 0, "end": 2, "text": "ab", "labels": ["X"]}
_WEBANNO = (
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.lexmorph.POS|value\n#T_SP=a.NamedEntity|id|value\n#T_SP=a.B|\n\n"
    "#Text=ab 😀\n1-1\t0-2\tab\tN\t*\tX[1]|Y\t_\n1-1.1\t0-1\ta\t_\t*\tY\t*\n1-2\t3-5\t😀\tN\t*\tX[1]\t_\n\n"
    "#Text=c\\\\\n2-1\t6-8\tc\\\\\t_\t*\tX[1]\t_\n"
)
_DOCX = (
    '<R><R Type="x/officeDocument" Target="/word/main.xml"/></R>\f'
    '<R><R Type="x/footnotes" Target="notes.xml"/><R Type="x/image" Target="i" TargetMode="Internal"/></R>\f'
    '<?xml version="1.0" encoding="UTF-8"?><w:d xmlns:w="w"><w:p><w:pPr/><w:t>Dol</w:t><w:tab/><AlternateContent>'
    "<w:p><w:t>ئەركىن</w:t></w:p></AlternateContent><w:del/><w:br/></w:p></w:d>\f<d><p><t>note &amp;</t></p></d>"
)
_XLSX = (
    '<Types><Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.'
    'spreadsheetml.sheet.main+xml"/></Types>\f<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/'
    'relationships"><sheets><sheet name="a" sheetId="1" state="visible" r:id="s"/></sheets></workbook>\f'
    '<Relationships><Relationship Id="s" Type="x/worksheet" Target="sheet.xml"/></Relationships>\f'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><cols><col min="3" max="3" '
    'hidden="1"/></cols><sheetData><row r="1"><c t="str"><v>word</v></c><c t="str"><v>tag</v></c></row><row '
    'hidden="0"><c r="A2" t="n"><v>1.5</v></c><c t="inlineStr"><is><t>B-X</t></is></c></row></sheetData></worksheet>'
)
_FODT = (
    '<?xml version="1.0"?><office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" '
    'xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:text><text:p>Dol'
    '<text:s text:c="2"/><text:span>ma</text:span></text:p></office:text></office:body></office:document>'
)
_MENTION = {"start_offset": 0, "end_offset": 2, "entity_type": "X", "span_text": "ab"}
_IN_HTML = {"start": "/p", "startOffset": 0, "globalOffsets": {"start": 0, "end": 2}}
# Both PDF libraries mend a missing index and stream length, so a change in the middle breaks nothing else.
_PDF = """%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Rotate 0/Contents 6 0 R/Annots[<</Subtype/Text/Contents(a)>>]
/Resources<</Font<</F 4 0 R>>/XObject<</X 7 0 R>>>>>> endobj
4 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R>> endobj
5 0 obj <</Length 0>>stream
begincmap 6 beginbfchar <41> <0626> <42> <06d5> <43> <fefb> <44> <064e> <45> <0f40> <46> <1820> endbfchar endcmap
endstream endobj
6 0 obj <</Length 0>>stream
q 1 0 0 1 0 0 cm 5 5 m 5 90 l S 9 9 50 1 re f /X Do Q
BT /F 10 Tf 12 TL 0 Tr 9 80 Td (Dolma left) Tj T* [(BA \\(12\\) C) -300 (D BA)] TJ T* (E-) Tj
/Span <</ActualText(fi)>> BDC (x) Tj EMC 0 -1 1 0 80 80 Tm (FF) Tj ET
endstream endobj
7 0 obj <</Subtype/Form/BBox[0 0 9 9]/Length 0>>stream
BT /F 8 Tf 9 9 Td (the end.) Tj ET BI /W 1 /H 1 /BPC 8 /CS /G ID a EI
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
"""


def _written(format: str) -> str:
    lowres_ner.write(DOCUMENTS, stream := io.StringIO(), format)
    return stream.getvalue()


def _table(target: str) -> bytes:
    import pyarrow as pa
    from pyarrow import parquet

    features = {"ner_tags": {"feature": {"names": ["O", "B-X"], "_type": "ClassLabel"}, "_type": "List"}}
    described = {"huggingface": json.dumps({"info": {"features": features}})}
    table, stream = pa.table({"tokens": [["ab", "c"]], "ner_tags": [[1, 0]]}, metadata=described), io.BytesIO()
    if target == "parquet":
        parquet.write_table(table, stream, compression=None)
    else:
        with pa.ipc.new_stream(stream, table.schema) as writer:
            writer.write(table)
    return stream.getvalue()


def seeds(target: str) -> list[bytes]:
    if target in ("parquet", "arrow"):
        return [_table(target)]
    columns = _written("conll")
    samples: dict[str, list[object]] = {
        "jsonl": [
            _written("jsonl"),
            {"text": "ab", "spans": [{"start": 0, "end": 2, "label": "X"}], "answer": "accept", "_task_hash": 1},
            [{"text": "😀 ab c", "label": [[3, 5, "X"]]}],
            {"data": "ab", "annotations": [{"start_offset": 0, "end_offset": 2, "label": 1, "user": 1}]},
            {"classes": [], "annotations": [["a\r\nb c", {"entities": [[2, 3, "X"]]}]]},
            {"text": "ab", "annotations": {"a": {"entity_mentions": [_MENTION]}}},
        ],
        "label-studio": [
            _written("label-studio"),
            {"annotation_id": 1, "html": "<p>ab</p><br>&amp;", "label": [_REGION | _IN_HTML]},
            {"annotation_id": 1, "a": [{"text": "ab"}], "b": [_REGION | {"end": 0, "startOffset": 0, "endOffset": 2}]},
            [{"id": 1, "text": "ab", "label": [_REGION], "annotation_id": n, "was_cancelled": False} for n in (1, 2)],
        ],
        "huggingface": [
            _written("huggingface"),
            {"tokenized_text": ["ab", "c"], "ner": [[0, 1, "X"]]},
            {"tokens": ["ab", "c"], "ner_tags": [1, 0]},
            [{"id": 1, "paragraphs": [{"sentences": [{"tokens": [{"orth": "ab", "ner": "U-X"}]}]}]}],
        ],
        "conll": [
            columns,
            "-DOCSTART- O\n\n# sent_id = 1\n# text = ab c\n1\tab\tB-X\tB-YY\n2\tc\tE-X\tO\n\n1\td\tO\tO\n",
            "ab|N|B-X c|N|O\n",
        ],
        "conllu": ["# newdoc\n" + "".join(f"{n}\ta\t_\t_\t_\t_\t0\t_\t_\tNE=B-X\n" for n in ("1-2", 1, 2, 2.1, 3))],
        "xlsx": [_XLSX],
        "csv": [
            "text,entities\nab,\"[(0, 2, 'X')]\"\n",
            columns.replace(" ", ";"),
            "Title\nSentence #,Word,Tag\n1,ab,B-X\n,c,O\n2.0,d,O\n",
            "id\ttokens\tner_tags\n1\t['ab', \"c\"]\t['B-X' 'O']\n2\td e\tO O\n3\t[\"f\"]\t[1]\n",
        ],
        "brat": ["ab c\r\nd 😀\fT1\tX 0 2;3 4\tab c\nT2\tY 5 6\td\nR1\tR Arg1:T1 Arg2:T2\n"],
        "webanno": [_WEBANNO],
        "text": [DOCUMENTS[1].text, columns, _written("jsonl"), _written("csv"), gzip.compress(b"ab O\n", mtime=0)],
        "docx": [_DOCX],
        "pdf": [_PDF],
        "rtf": [r"{\rtf1\ansi\ansicpg1251{\fonttbl{\f0 A;}}\uc1 Dol\u1574?\'e0{\v x}\par{\*\a b}}"],
        "html": ["<html><style>.a{display:none}</style><p>Dol<b class=a>ma</b><br>&amp;</p><table><td>x</table>"],
        "eml": ["From: A <a@example.org>\nSubject: =?utf-8?q?a?=\nContent-Type: text/html; charset=utf-8\n\n<p>a</p>"],
        "fodt": [_FODT],
    }
    texts = (sample if isinstance(sample, str | bytes) else json.dumps(sample) for sample in samples[target])
    return [text.encode() if isinstance(text, str) else text for text in texts]
