import pytest
from hypothesis import given
from hypothesis import strategies as st

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner_documents.layout.bidi import reading_order
from lowres_ner_documents.layout.glyphs import Glyph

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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tight-line", "Guwahchi Abdulla Qadir shu küni dukanda idi."),
        ("letterhead", "Sot Mehkimisi\nAbdulla Qadir\n13900001111\nGuwahchi shu küni dukanda idi."),
        ("tex-accents", "Guwahchi Aygül Memet guwahliq berdi. Ömer we Gülnar körgen."),
    ],
)
def test_narrow_spaces_lines_beside_a_title_and_separate_accents_read_as_they_look(files, name, text):
    assert text_of(files / f"{name}.pdf") == text


def test_a_tight_line_keeps_its_spaces_among_lines_that_draw_theirs(write_pdf):
    words = [(20 + 26.2 * n, 100, word[::-1]) for n, word in enumerate(["كەلدى", "قادىر", "ئادىل"])]
    assert text_of(write_pdf([*GOOD, *words])) == f"{SENTENCE}\nئادىل قادىر كەلدى"


def test_latin_letters_inside_syllables_mark_a_damaged_text_layer(files, no_tesseract):
    with pytest.raises(DataError, match="page 1: its text layer is damaged"):
        text_of(files / "tibetan-latin-stacks.pdf", "bo")


@pytest.mark.parametrize(("lang", "line"), [("bo", "བཀྲ་ཤིས་#ོལ་མ་%ི་5ིམ"), ("kk", "Сер³к ш¾ыс к³с³ келд³")])
def test_so_do_digits_and_signs_in_the_places_of_letters(write_pdf, no_tesseract, lang, line):
    with pytest.raises(DataError, match="page 1: its text layer is damaged"):
        text_of(write_pdf([(20, 200, line)]), lang)


def test_latin_names_with_tibetan_suffixes_are_no_damage(write_pdf, no_tesseract):
    line = "Lambལ་དང་Pennsylvaniaལ་དང་Rothfusལ"
    assert text_of(write_pdf([(20, 200, line)]), "bo") == line


def test_a_table_gives_each_cell_under_its_heading(write_pdf, read):
    rows = [("Name", "Born", "Town"), ("Dolma", "2012", "Lhasa"), ("Tashi", "", "Nagqu")]
    cells = [(20 + 90 * x, 200 - 20 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row) if text]
    page = read(write_pdf(cells))
    (table,) = page.meta["tables"]
    assert [tuple(page.text[start:end] for start, end in row) for row in table] == rows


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
    assert all(part in str(errors[0]) for part in ("made.pdf", "page 2", fault, "OCR needs Tesseract"))


def test_a_scan_under_a_typed_stamp_does_not_pass_as_the_stamp(write_pdf, no_tesseract):
    picture = b"q 400 0 0 300 0 0 cm BI /W 2 /H 1 /BPC 8 /CS /G /F /AHx ID 00ff> EI Q"
    with pytest.raises(DataError, match="page 1: it is mostly a picture"):
        text_of(write_pdf([(320, 20, "Scanned copy")], extra=picture))


def test_a_short_last_page_on_letter_paper_is_no_scan(draw_pdf, no_tesseract):
    def stream(keys, data):
        return f"<<{keys}/Length {len(data)}>>\nstream\n{data}\nendstream"

    paper, line = "q 400 0 0 300 0 0 cm /I Do Q BT /F 9 Tf 20 250 Td ", "(The court heard the witness.) Tj 0 -12 Td "
    image = stream(
        "/Subtype/Image/Width 2/Height 1/BitsPerComponent 8/ColorSpace/DeviceGray/Filter/ASCIIHexDecode", "b0ff>"
    )
    resources = "/XObject<</I 5 0 R>>"
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    last = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]/Contents 7 0 R/Resources<<{font}{resources}>>>>"
    path = draw_pdf(f"{paper}{line * 12}ET", resources=resources, objects=[image, last, stream("", f"{paper}{line}ET")])
    path.write_bytes(
        path.read_bytes().replace(b"/Type/Pages/Count 1/Kids[3 0 R]", b"/Count 2/Kids[3 0 R 6 0 R]/Type/Pages")
    )
    assert [page.text for page in lowres_ner.extract(path, "und")][1] == "The court heard the witness."


def test_a_blank_page_is_named_and_a_blank_file_fails(write_pdf, caplog):
    (page,) = lowres_ner.extract(write_pdf([], GOOD), "ug")
    assert (page.text, page.source.page) == (SENTENCE, 2)
    assert "page 1: this page is blank" in caplog.text
    with pytest.raises(DataError, match="nothing on its pages"):
        text_of(write_pdf([]))


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.png", "a.odt", "a.doc"])
@pytest.mark.parametrize("content", [b"", b"%PDF-1.4\n1 0 obj", b"PK\x03\x04 cut short"])
def test_a_damaged_file_gets_one_error(cli, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    result = cli("extract", "--lang", "ug", tmp_path / name)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.count("\n") == 1
    assert f"{name}: this is not a whole" in result.stderr


def test_a_footnotes_mark_is_no_part_of_the_name_before_it(draw_pdf):
    line = "BT /F 12 Tf 20 200 Td (Dolma) Tj /F 7 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts ( has 9 km) Tj /F 7 Tf 4 Ts (2) Tj ET"
    assert text_of(draw_pdf(line), "und") == "Dolma 1 has 9 km2"
