"""Files with tabs that a spreadsheet program has opened and saved."""

import csv
import io

import pytest

from lowres_ner.errors import DataError

WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=a.NamedEntity|identifier|value

#Text=Dolma "x" ,
#Text="Lhasa
1-1\t0-5\tDolma\t*\tPER
1-2\t6-9\t"x"\t_\t_
1-3\t10-11\t,\t_\t_
1-4\t12-13\t"\t_\t_
1-5\t13-18\tLhasa\t*\tLOC
"""
QUOTING = pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])


def resaved(content, width, **dialect):
    rows = ([*line.split("\t"), *[""] * width][:width] for line in content.splitlines())
    csv.writer(stream := io.StringIO(), **{"delimiter": "\t"} | dialect).writerows(rows)
    return stream.getvalue()


@QUOTING
def test_webanno_is_read_without_the_added_cells_and_quotation_marks(read, quoting):
    (document,) = read(resaved(WEBANNO, 6, quoting=quoting))
    assert document.text == 'Dolma "x" ,\n"Lhasa'
    assert [span.text for span in document.entities] == ["Dolma", "Lhasa"]
    assert [document] == read(WEBANNO)


@pytest.mark.parametrize("content", [WEBANNO.replace("1-1\t", "01-Jan\t"), resaved(WEBANNO, 5, delimiter=";")])
def test_webanno_that_cannot_be_restored_names_the_cause(read, content):
    with pytest.raises(DataError, match=r"corpus\.txt:\d: .*A spreadsheet program"):
        read(content)


@QUOTING
def test_two_columns_are_read_without_the_added_quotation_marks(read, quoting):
    content = '# a "note"\nDolma\tB-PER\n"\tO\n,\tO\n\nLhasa\tB-LOC\n'
    assert read(resaved(content, 2, quoting=quoting)) == read(content)
    assert [document.text for document in read(content)] == ['Dolma " ,', "Lhasa"]


@pytest.mark.parametrize("tokens", [['"Lhasa"', "left"], ['","', '"Lhasa']])
def test_the_quotation_marks_of_other_files_are_text(read, tokens):
    assert read("".join(f"{token}\tO\n" for token in tokens))[0].text == " ".join(tokens)
