import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner.plugin import registry
from lowres_ner_ug.arabic import LETTERS, E

UYGHUR = registry.languages["ug"]
SPELLINGS = {
    "Arab": "ئادىل 2018-يىلى سائەت 3 تە، ياخشى سۈرئەت بىلەن 50 يۈەنگە مۇئەللىم تاپتىمۇ؟",
    "Latn": "adil 2018-yili sa'et 3 te, yaxshi sür'et bilen 50 yüen'ge mu'ellim taptimu?",
    "Cyrl": "адил 2018-йили саәт 3 тә, яхши сүръәт билән 50 йүәнгә муәллим таптиму?",
}
SHAPES = {letter: [letter] for letter in LETTERS} | {E: [E, "\ufee9", "\ufeea"]}
for shape in map(chr, range(0xFB50, 0xFEFD)):
    SHAPES.get(unicodedata.normalize("NFKC", shape), []).append(shape)


@pytest.mark.parametrize("source", SPELLINGS)
@pytest.mark.parametrize("to", SPELLINGS)
def test_uyghur_goes_from_each_script_to_each(source, to):
    assert lowres_ner.normalize(SPELLINGS[source], "ug", to) == SPELLINGS[to]
    assert UYGHUR.words(SPELLINGS[source], to).forms == UYGHUR.words(SPELLINGS[to]).forms


def test_transliterated_words_point_into_the_text_as_typed():
    text = "U Qeshqer’ge chiqti."
    words = UYGHUR.words(text, "Arab")
    assert words.forms == ["ئۇ", "قەشقەرگە", "چىقتى", "."]
    assert text[words.starts[1] : words.ends[1]] == "Qeshqer’ge"


def test_latin_inside_arabic_script_stays_as_it_is():
    text = "ئۇ Citroën ۋە OPPO نى A12345 بىلەن http://example.org/alma دىن ئالدى"
    assert lowres_ner.normalize(text, "ug", "Arab") == text


def test_an_emoji_keeps_its_joiner():
    assert lowres_ner.normalize("ئا\u200dلما 👨\u200d🎨", "ug") == "ئالما 👨\u200d🎨"


def test_addresses_codes_and_foreign_words_stay_in_latin_text():
    kept = "www.alma.com/bazar adil@alma.org A12345 iPhone Microsoft BMW B"
    assert lowres_ner.normalize(f"bu {kept} idi", "ug", "Arab") == f"بۇ {kept} ئىدى"


@given(st.lists(st.text(LETTERS, min_size=1, max_size=8), min_size=1, max_size=6), st.randoms())
def test_presentation_forms_marks_and_tatweel_give_the_clean_words_where_they_were_typed(clean, chance):
    def typed(word):
        extras = ("", "", "\u200f", "ـ", "ــ\u202b")
        shapes = [chance.choice(SHAPES[letter]) for letter in word]
        return "".join(shape + chance.choice(extras) for shape in shapes[:-1]) + shapes[-1]

    messy = [typed(word) for word in clean]
    text = "\u202b" + "\u200f \u200e".join(messy) + "\u202c"
    words = UYGHUR.words(text, "Arab")
    assert words.forms == clean
    assert [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)] == messy


@pytest.mark.parametrize(
    ("text", "to", "spelt"),
    [
        ("Әли бір күн Алматыға келді, иә?", "Arab", "ٴالي ٴبىر كۇن الماتىعا كەلدى، ٴيا؟"),
        ("Ислам Іңкәр ТІЛ қария", "Latn", "İslam Iñkär TIL qaria"),
        ("İslam Iñkär üige XXI qaria", "Cyrl", "Ислам Іңкәр үйге XXI қария"),
        ("söz jaña", "Arab", "ٴسوز جاڭا"),
    ],
)
def test_kazakh_is_spelt_in_its_other_scripts(text, to, spelt):
    assert lowres_ner.normalize(text, "kk", to) == spelt


def test_an_earlier_kazakh_latin_alphabet_is_refused_rather_than_misread():
    with pytest.raises(DataError, match=r"text:1: .*2021"):
        lowres_ner.normalize("Barlıq adamdar twmısınan azat", "kk", "Cyrl")


def test_every_menksoft_code_becomes_unicode():
    for code in range(0xE234, 0xE350):
        normal = lowres_ner.normalize(chr(code), "mn")
        assert normal and not any(unicodedata.category(character) == "Co" for character in normal)


def test_the_command_keeps_lines_and_their_ends(cli):
    result = cli("normalize", "--lang", "ug", "--to", "arab", input="\ufeffalma\r\n\nАлма\n中文\nكىــتاب".encode())
    assert result.stdout_bytes.decode() == "ئالما\r\n\nئالما\n中文\nكىتاب"
    assert "stdin:4" in result.stderr


def test_the_command_transliterates_only_on_request(cli):
    assert cli("normalize", "--lang", "ug", input="Alma\n").stdout == "Alma\n"


@pytest.mark.parametrize(
    ("arguments", "typed", "code", "message"),
    [
        (
            ("--lang", "mn", "--to", "Cyrl"),
            "ном\nᠨᠣᠮ\n".encode(),
            1,
            "stdin:2: this text is in the script Mong",
        ),
        (("--lang", "ug"), b"alma\n\xff\n", 1, "stdin:2: this is not UTF-8"),
        (("--lang", "ug", "--to", "Latin"), b"", 2, "Arab, Cyrl, Latn"),
        (("--lang", "uyghur"), b"", 2, 'Did you mean "ug"'),
    ],
)
def test_the_command_says_what_it_cannot_do(cli, arguments, typed, code, message):
    result = cli("normalize", *arguments, input=typed)
    assert result.exit_code == code
    assert message in result.stderr
