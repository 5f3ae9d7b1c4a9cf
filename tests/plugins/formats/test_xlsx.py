import datetime
import io

import openpyxl
import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.errors import DataError
from lowres_ner.text import Source

ROWS = [["My corpus"], [], ["Sentence #", "Word", "Tag"], [1, "Dolma", "B-PER"], [1.0, 1990, "B-DATE"], [2, "a", "O"]]
FOUND = [("Dolma", "PER"), ("1990", "DATE")]


def workbook(change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.xlsx", "no-suffix"])
def test_a_sheet_is_read_as_its_csv_is(read, name):
    documents = read(workbook(a=ROWS), name)
    assert [(d.text, d.source.line) for d in documents] == [("Dolma 1990", 4), ("a", 6)]
    assert documents == read("\n".join(",".join(map(str, row)) for row in ROWS), "a.csv")


def test_every_visible_sheet_is_read_and_the_others_are_named(read, entities):
    hide = lambda book: setattr(book["old"], "sheet_state", "hidden")  # noqa: E731
    content = workbook(hide, notes=[["Read me"]], one=ROWS, old=ROWS, empty=[], two=ROWS)
    assert [document.source.page for document in read(content, "a.xlsx")] == [2, 2, 5, 5]
    assert [finding.message.split('"')[1] for finding in read.findings] == ["old", "notes"]
    assert entities(content, "a.xlsx", format="xlsx:sheet=old") == FOUND


def test_a_word_that_excel_turned_into_a_date_is_named(read):
    read(workbook(a=[["word", "tag"], [datetime.date(2020, 1, 2), "B-DATE"]]), "a.xlsx")
    assert [(finding.kind, finding.source.line) for finding in read.findings] == [("changed-cell", 2)]


def test_any_other_sheet_gives_its_visible_rows_to_tag(tmp_path, caplog):
    def hide(book):
        book["a"].row_dimensions[2].hidden = book["a"].column_dimensions["B"].hidden = True

    (path := tmp_path / "a.xlsx").write_bytes(
        workbook(hide, a=[["Dolma left", "secret", 7], ["secret"], [], ["Tashi"]])
    )
    assert [(d.text, d.source.line) for d in lowres_ner.read_inputs([path])] == [("Dolma left\t7", 1), ("Tashi", 4)]
    assert "2 cell(s) in hidden rows or columns" in caplog.text


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (lambda: workbook(a=ROWS)[:-99], "not a whole XLSX file"),
        (lambda: b"word,tag\n", "not a whole XLSX file"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "an old Excel file, or has a password"),
        (lambda: workbook(a=[["Name", "Age"], ["Dolma", 7]]), 'Name its columns "word" and "tag"'),
        (lambda: workbook(a=[["word", "tag"], ["a", "B-X"], ["b", "B_X"]]), '3: tag "B_X"'),
    ],
)
def test_a_bad_workbook_names_the_cause(read, content, complaint):
    with pytest.raises(DataError, match=rf"a\.xlsx:.*{complaint}"):
        read(content(), "a.xlsx")


@pytest.fixture
def written(tmp_path):
    def written(*documents):
        lowres_ner.write(documents, tmp_path / "out.xlsx", "xlsx")
        sheets = [list(sheet.rows) for sheet in openpyxl.load_workbook(tmp_path / "out.xlsx")]
        return [
            {key.value: cell for key, cell in zip(head, row, strict=True)} for head, *rows in sheets for row in rows
        ]

    return written


def test_each_entity_has_its_file_page_and_sentence(written, tmp_path):
    [row] = written(Document("It rained. Dolma left! So.", [Span(11, 16, "PER", 0.5)], source=Source("a.pdf", page=2)))
    values = [row[key].value for key in ("file", "page", "text", "sentence", "start", "score")]
    assert values == ["a.pdf", 2, "Dolma", "Dolma left!", 11, 0.5]
    with pytest.raises(DataError, match="lists entities without their texts"):
        list(lowres_ner.read(tmp_path / "out.xlsx"))


@pytest.mark.parametrize("text", ["050101300123", "=1+1", "1-2", "12E3", "https://example.org", "<r><t>&</t></r>"])
def test_a_text_stays_a_text_cell(written, text):
    [row] = written(Document(text, [Span(0, len(text), "ID")]))
    assert (row["text"].value, row["text"].data_type, row["text"].hyperlink) == (text, "s", None)


def test_what_a_cell_or_a_sheet_cannot_hold_is_not_lost_in_silence(written, monkeypatch, caplog):
    monkeypatch.setattr("lowres_ner_formats.entity_table.MAX_ROWS", 3)
    spans = [Span(0, 20_000, "X"), *(Span(start, start + 1, "X") for start in (30_000, 30_001, 30_002))]
    rows = written(Document("😀" * 40_000, spans))
    assert [row["start"].value for row in rows] == [0, 30_000, 30_001, 30_002]
    assert (len(rows[0]["text"].value), rows[1]["sentence"].value) == (16_384, f"…{'😀' * 1001}…")
    assert 'a "text" is cut short' in caplog.text
