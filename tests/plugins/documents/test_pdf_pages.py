import pytest
from hypothesis import given
from hypothesis import strategies as st

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner_documents.bidi import reading_order
from lowres_ner_documents.glyphs import Glyph

SENTENCE = "ئەركىن ئۈرۈمچىدىن ئالما ئالدى"
GOOD = [(20, 200, SENTENCE[::-1])]


def text_of(path, lang="ug"):
    return "\f".join(page.text for page in lowres_ner.extract(path, lang))


def test_ligatures_expand_after_reordering_and_heh_forms_keep_their_letters(write_pdf):
    shaped = "\ufe91\ufe8e\ufedf\ufbe9\ufefc\ufead \ufeeb\ufeea\ufee3"
    assert text_of(write_pdf([(20, 200, shaped[::-1])])) == "بالىلار ھەم"


@pytest.mark.parametrize("brackets", ["()", ")("])
def test_brackets_open_first_whether_the_file_keeps_their_shape_or_their_meaning(write_pdf, brackets):
    drawn = "ىدلەك " + brackets[0] + "رەئ" + brackets[1] + " نىكرەئ"
    assert text_of(write_pdf([(20, 200, drawn)])) == "ئەركىن (ئەر) كەلدى"


@given(st.lists(st.sampled_from(["2018", "1,250.50", "14:30", "OPPO R9", "64GB", "Foo (Bar)"]), max_size=5))
def test_numbers_and_latin_phrases_between_words_stay_whole(islands):
    drawn = " ەۋ ".join(["ائ", *reversed(islands), "ۇب"])
    glyphs = [Glyph(char, n, n + 1, 0, 1, n) for n, char in enumerate(drawn)]
    read = "".join(glyph.text for glyph in reading_order(glyphs, True, False, True))
    assert read == " ۋە ".join(["بۇ", *islands, "ئا"])


def test_order_comes_from_positions_not_from_the_order_of_drawing(write_pdf):
    path = write_pdf([(20, 100, "Last."), (50, 200, "left"), (20, 150, "Middle."), (20, 200, "Dolma")])
    assert text_of(path, "und") == "Dolma left\nMiddle.\nLast."


def test_text_struck_twice_for_boldness_is_read_once(write_pdf):
    assert text_of(write_pdf([(20, 200, "Tall 100"), (20.3, 200, "Tall 100")]), "und") == "Tall 100"


def test_a_turned_page_reads_like_an_upright_one(write_pdf):
    assert text_of(write_pdf(GOOD, page_keys=b"/Rotate 90")) == SENTENCE


def test_form_fields_and_comments_are_read(write_pdf):
    notes = b"/Annots[<</Subtype/Widget/V(Dolma)>><</Subtype/Text/Contents(Ask Tashi)>>]"
    assert text_of(write_pdf([(20, 200, "Name:")], page_keys=notes), "und") == "Name:\nDolma\nAsk Tashi"


def test_a_scanners_invisible_text_is_marked_as_ocr(write_pdf):
    (page,) = lowres_ner.extract(write_pdf(GOOD, extra=b"3 Tr"), "ug")
    assert page.meta == {"ocr": True}


@pytest.mark.parametrize(
    ("drawn", "fault"),
    [
        (SENTENCE, "reversed"),
        ("\ue234\ue235 \ue236\ue237", "which letters"),
        ("Ìîíãîë óëñûí íèéñëýë õîò", "legacy font"),
        ("bC-;A?-2.J-=J$?-?R,", "legacy font"),
        ("ذثضظ بثر كثشث صذرذك دذث تثلث"[::-1], "legacy font"),
    ],
)
def test_a_bad_page_fails_by_name_and_the_others_are_kept(write_pdf, no_tesseract, drawn, fault):
    errors = []
    pages = list(lowres_ner.extract(write_pdf(GOOD, [(20, 200, drawn)], GOOD), "ug", on_error=errors.append))
    assert [page.source.page for page in pages] == [1, 3]
    assert len(errors) == 1
    assert all(part in str(errors[0]) for part in ("made.pdf", "page 2", fault, "apt install"))


def test_a_scan_under_a_typed_stamp_does_not_pass_as_the_stamp(write_pdf, no_tesseract):
    picture = b"q 400 0 0 300 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 00ff> EI Q"
    with pytest.raises(DataError, match="page 1: it is mostly a picture"):
        text_of(write_pdf([(20, 20, "Scanned copy")], extra=picture))


def test_a_blank_page_is_named_and_a_blank_file_fails(write_pdf, caplog):
    assert text_of(write_pdf([], GOOD)) == SENTENCE
    assert "page 1: this page is blank" in caplog.text
    with pytest.raises(DataError, match="nothing on its pages"):
        text_of(write_pdf([]))


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.png"])
@pytest.mark.parametrize("content", [b"", b"%PDF-1.4\n1 0 obj", b"PK\x03\x04 cut short"])
def test_a_damaged_file_gets_one_error(cli, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    result = cli("extract", "--lang", "ug", tmp_path / name)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.count("\n") == 1
    assert f"{name}: this is not a whole" in result.stderr
