"""Names and numbers go whole, however they are wrapped, encoded or spelt."""

import re

import pytest

from lowres_ner import Redactor
from lowres_ner.text import Document, Source

UYGHUR = "سوت ئوچۇق ئېچىلدى ۋە دېلو قارار بىلەن تۈگىدى."


@pytest.fixture(scope="module")
def rules(fake):
    return Redactor(fake())


@pytest.fixture(scope="module")
def english(fake):
    return Redactor(fake({"Timur": "B-PER", "Zongtay": "I-PER", "Abdul": "B-PER"}, lang="und", script="Latn"))


def left(redaction):
    return re.sub(r"\[[A-Z]+-\d+\]", "", redaction.text).split()


@pytest.mark.parametrize("again", ["زوڭ\nتاي", "زوڭ\u200bتاي", "گۇۋاھچىزوڭتاي", "ز و ڭ ت ا ي"])
def test_a_known_name_is_found_in_pieces_and_run_together(rules, again):
    assert left(rules(f"گۇۋاھچى زوڭتاي كەلدى. {again} كەتتى.")) == ["گۇۋاھچى", "كەلدى.", "كەتتى."]


@pytest.mark.parametrize("again", ["timurzongtay", "Zongtay2", "Z o n g t a y", "Abdul-\nRahman", "Abdul\nRahman"])
def test_so_it_is_in_a_script_with_capitals(english, again):
    assert left(english(f"We saw Timur Zongtay, then {again} left")) == ["We", "saw", ",", "then", "left"]


def test_a_double_name_that_wraps_at_its_hyphen_is_one_person(english):
    assert english("We saw Abdul-\nRahman there.").text == "We saw [PERSON-1] there."


def test_a_name_at_a_line_s_end_leaves_the_next_line_s_heading(english):
    assert english("It was signed by Timur\nClerk: none").text == "It was signed by [PERSON-1]\nClerk: none"


def test_emphasis_does_not_part_a_name_from_its_role(rules):
    assert left(rules("گۇۋاھچى **زوڭتاي** قوڭراق كەلدى.")) == ["گۇۋاھچى", "**", "كەلدى."]


@pytest.mark.parametrize(
    "encoded",
    [
        "J&ouml;rg",
        "J&#246;rg",
        r"J\xc3\xb6rg",
        "MÃ¼ller",
        "=?UTF-8?B?SsO2cmc=?=",
        "Sm9obiBTbWl0aA==",
        "زوڭتاي".encode("utf-7").decode(),
    ],
)
def test_an_encoded_name_is_hidden_whole(english, encoded):
    assert english(f"We saw {encoded} there.").text == "We saw [UNREAD-1] there."


@pytest.mark.parametrize(
    ("lang", "text", "code_page"),
    [("ug", "ئەركىن تۇرسۇن", "cp1256"), ("kk", "Серік Ахметов", "cp1251"), ("mn", "Батбаяр Дорж", "cp866")],
)
def test_text_that_was_read_in_the_wrong_code_page_is_hidden(fake, lang, text, code_page):
    assert left(Redactor(fake(lang=lang))(text.encode().decode(code_page))) == []


def test_kazakh_capitals_are_not_taken_for_a_wrong_code_page(fake):
    assert "UNREAD" not in Redactor(fake(lang="kk"))("ТІСІ, ТІЛІ, СІРІ, ТІРІ.").text


@pytest.mark.parametrize(
    ("word", "hidden"),
    [("ALI", True), ("OMAR", True), ("88polat", True), ("xj2020kk", True)]
    + [(word, False) for word in ("DNA", "GPS", "III", "50kg", "A5")],
)
def test_a_foreign_word_stays_only_if_it_cannot_be_a_name(rules, word, hidden):
    assert (word not in rules(f"{UYGHUR} ئۇ {word} دېدى.").text) == hidden


@pytest.mark.parametrize(
    "line", ["被告人艾尔肯·吐尔逊，住喀什市解放北路。", "Подсудимый Иванов Сергей проживает в Алматы."]
)
def test_a_foreign_line_is_hidden_also_where_it_is_most_of_the_text(rules, line):
    assert rules(f"سوت ئېچىلدى.\n{line}").text == "سوت ئېچىلدى.\n[UNREAD-1]"


@pytest.mark.parametrize(
    "private",
    [
        "C-131/12",
        "1:19-cv-04521",
        "2019-CV-00451",
        "ABC-1234",
        "QQ 12 34 56 C",
        "07700 900\n\n123",
        "Flat 4B",
        "221B Elm Street",
        "LS6 2AB",
    ],
)
def test_case_numbers_plates_and_postal_addresses_need_no_lexicon(english, private):
    assert left(english(f"it was {private} then")) == ["it", "was", "then"]


@pytest.mark.parametrize(
    ("lang", "text"), [("bo", "༡༣༩་༠༠༠༠་༡༡༡༡"), ("kk", "33 үй, 12 пәт."), ("kk", "д. 15"), ("kk", "22/1 үй 8 п.")]
)
def test_numbers_are_hidden_as_each_language_writes_them(fake, lang, text):
    assert left(Redactor(fake(lang=lang))(text)) == []


@pytest.mark.parametrize("wall", ",;")
def test_the_headings_of_a_csv_file_say_which_cells_are_private(rules, wall):
    text = "ئىسمى,پۇل,ئادرېسى\nقارا تاش,1200,كونا بازار 7\nئاق تاغ,3400,يېڭى باغ".replace(",", wall)
    rows = rules(text).text.replace(wall, " ").splitlines()
    assert rows[1:] == ["[PERSON-1] 1200 [ADDRESS-1]", "[PERSON-2] 3400 [ADDRESS-2]"]


def test_text_under_a_picture_is_hidden_apart_from_the_names_in_it(english):
    redaction = english(Document("it is open\nask Timur about it", meta={"covered": [[11, 29]]}))
    assert redaction.text == "it is open\n[UNREAD-1] [PERSON-1] [UNREAD-1]"
    assert redaction.unsure == [True, False, True]


@pytest.mark.parametrize("numbered", ["{}", "{}\n- 1 -"])
@pytest.mark.parametrize(("end", "start"), [("139 0000", "1111"), ("tz1988@", "example.org"), ("Zong-", "tay")])
def test_an_item_that_runs_on_to_the_next_page_goes_whole(english, numbered, end, start):
    texts = [numbered.format(f"ask Timur Zongtay or {end}"), f"{start} today"]
    first, second = english.pipe(Document(text, source=Source("a.pdf", page=n)) for n, text in enumerate(texts, 1))
    assert left(first)[:2] == ["ask", "or"] and not any(map(str.isalnum, "".join(left(first)[2:]).replace("1", "")))
    assert left(second) == ["today"]
