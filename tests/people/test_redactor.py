import pytest
from hypothesis import given
from hypothesis import strategies as st

from lowres_ner import Redactor
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import EntityType, Schema
from lowres_ner.text import Document, Source


@pytest.fixture(scope="module")
def rules(fake):
    """The model finds nothing, so only the rules are at work."""
    return Redactor(fake())


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("گۇۋاھچى زوڭتاي قوڭراق كەلدى.", "گۇۋاھچى [PERSON-1] كەلدى."),
        ("كاتىپ: زوڭتاي\nسوت تۈگىدى.", "كاتىپ: [PERSON-1]\nسوت تۈگىدى."),
        ("بۈگۈن مەمەت قوڭراق كەلدى.", "بۈگۈن [PERSON-1] كەلدى."),
        ("بۈگۈن زوڭتاي مەمەت كەلدى.", "بۈگۈن [PERSON-1] كەلدى."),
        ("بۈگۈن مەمەت·قوڭراق كەلدى.", "بۈگۈن [PERSON-1] كەلدى."),
        ("پۇلنى قوڭغۇرگۈلگە بەردى.", "پۇلنى [PERSON-1] بەردى."),
        ("مەمەت ئەلى، زوڭتاي قوڭراق ۋە ياسىن كەلدى.", "[PERSON-1]، [PERSON-2] ۋە [PERSON-3] كەلدى."),
        ("سۇ فامىلىلىك سۇ ئىچتى.", "[PERSON-1] فامىلىلىك سۇ ئىچتى."),
        ("ئامىنە كەلدى. ئامىنىنىڭ ئۆيى، ئامىنىگە.", "[PERSON-1] كەلدى. [PERSON-1] ئۆيى، [PERSON-1]."),
        ("قوڭراققا باردى. جاۋابكار زوڭتاي قوڭراق.", "[PERSON-1] باردى. جاۋابكار [PERSON-1]."),
        ("مەمەت ئەلى بىلەن مەمەت ياسىن", "[PERSON-1] بىلەن [PERSON-2]"),
        ("ﻣﻪﻣﻪﺕ كەلدى. مە\u200fمـەت كەتتى.", "[PERSON-1] كەلدى. [PERSON-1] كەتتى."),
        ("Guwahchi Zongtay Qongraq keldi. Zongtayning öyi.", "Guwahchi [PERSON-1] keldi. [PERSON-1] öyi."),
        ("Гуваһчи Зоңтай кәлди, у Зоңтайға бәрди.", "Гуваһчи [PERSON-1] кәлди, у [PERSON-1] бәрди."),
        ("جاۋابكار زوڭتاي (Zongtay) سوتقا كەلدى.", "جاۋابكار [PERSON-1] ([PERSON-1]) سوتقا كەلدى."),
        ("ئاقبۇلاق يېزىسىدا تۇرىدۇ. ئاقبۇلاققا كەتتى.", "[NS-1] تۇرىدۇ. [NS-2] كەتتى."),
        ("گۇۋاھچى 1: زوڭتاي (张伟) كەلدى.", "گۇۋاھچى 1: [PERSON-1] ([PERSON-2]) كەلدى."),
        ("سوتچى: ئا. قوڭراق", "سوتچى: [PERSON-1]"),
        ("Bügün guwahchi erkin qongraq keldi.", "Bügün guwahchi [PERSON-1] keldi."),
        ("سوتچى: زوڭتاي بېلىقچى\nكاتىپ ئاق قوڭراق", "سوتچى: [PERSON-1]\nكاتىپ [PERSON-2]"),
        ("جاۋابكار زوڭتاي تاغلىق (张伟)، ئەر.", "جاۋابكار [PERSON-1] ([PERSON-2])، ئەر."),
        ("جاۋابكار زوڭتاي تاغلىق، ئەر.", "جاۋابكار [PERSON-1]، ئەر."),
        ("گۇۋاھچىلار مەڭلىك قوڭراق ۋە ياسىن كەلدى.", "گۇۋاھچىلار [PERSON-1] ۋە [PERSON-2] كەلدى."),
        ("كاتىپ: مەڭلىك قوڭراق\nپۇلنى مەڭلىككە بەردى.", "كاتىپ: [PERSON-1]\nپۇلنى [PERSON-1] بەردى."),
        ("جاۋابكار زوڭتاي كەلدى، ياسىن كەتتى.", "جاۋابكار [PERSON-1] كەلدى، [PERSON-2] كەتتى."),
        ("[PERSON-1] بىلەن مەمەت", "[PERSON-1] بىلەن [PERSON-2]"),
    ],
)
def test_rules_find_the_names_that_the_model_misses(rules, text, redacted):
    assert rules(text).text == redacted


@pytest.mark.parametrize(
    "text",
    [
        "جاۋابكار جىنايىتىنى ئىقرار قىلغان.",
        "تۆمۈر ئىشىكنى بۇزۇپ كىرگەن.",
        "2021-يىلى 3-ئاينىڭ 6-كۈنى 1250000 يۈەن ئالغان.",
        "ۋاقتى 2021-03-06 14:30، قىممىتى 1,250,000 يۈەن.",
        "",
    ],
)
def test_ordinary_words_dates_and_amounts_stay(rules, text):
    assert rules(text).text == text


@pytest.mark.parametrize(
    ("private", "label"),
    [
        ("13900001234", "PHONE"),
        ("+86 139-0000-1234", "PHONE"),
        ("(0998) 555 01 42", "PHONE"),
        ("١٣٩٠٠٠٠١٢٣٤", "PHONE"),
        ("۱۳۹ ۰۰۰۰ ۱۲۳۴", "PHONE"),
        ("１３９－００００－１２３４", "PHONE"),
        ("139\u200e0000\u00a01234", "PHONE"),
        ("139****1234", "PHONE"),
        ("139 0000\n1234", "PHONE"),
        ("65999919880417001X", "ID"),
        ("659999 19880417 001x", "ID"),
        ("E12345678", "ID"),
        ("a.b+c@example.org", "EMAIL"),
        ("ab＠example.org", "EMAIL"),
    ],
)
def test_numbers_and_addresses_are_hidden_whatever_types_are_chosen(fake, private, label):
    redaction = Redactor(fake(), ["NT"])(f"ئۇنىڭ ئۇچۇرى {private} ئىكەن.")
    assert redaction.text == f"ئۇنىڭ ئۇچۇرى [{label}-1] ئىكەن."


@pytest.mark.parametrize(
    "frame", ["{} تۇغۇلغان.", "{} بىر كىچىك يېزىدا تۇغۇلغان.", "تۇغۇلغان ۋاقتى: {}.", "ئەر، ئۇيغۇر، {}."]
)
@pytest.mark.parametrize(
    "date",
    [
        "2015-يىلى 4-ئاينىڭ 17-كۈنى",
        "2015 - يىل 17 - ئاپرېل",
        "2015.04.17",
        "17/04/15",
        "17 سېنتيابر 2015",
        "٢٠١٥-٠٤-١٧",
    ],
)
def test_a_birth_date_is_hidden_and_the_next_date_is_not(rules, frame, date):
    later = " ئۇ 2021-يىلى 3-ئايدا كەلگەن."
    redacted = rules(frame.format(date) + later).text
    assert "[BIRTHDATE-1]" in redacted and redacted.endswith(later)
    assert sum(map(str.isdigit, redacted.removesuffix(later))) == 1


def test_a_language_without_a_word_for_born_has_every_date_hidden(fake):
    text = "Ол 1988 жылы 17 сәуірде туған."
    assert Redactor(fake(lang="kk"))(text).text == "Ол [DATE-1] туған."


def test_a_found_name_is_hidden_with_suffixes_in_a_language_without_lists(fake):
    redactor = Redactor(fake({"Асан": "B-PER"}, lang="kk"))
    assert redactor("Асан келді. Ол Асанға айтты.").text == "[PER-1] келді. Ол [PER-1] айтты."


def test_in_an_unspaced_script_a_name_repeats_but_its_syllables_do_not(fake):
    tagger = fake({"ཚེ": "B-PER", "རིང": "I-PER"}, lang="bo")
    scorer = tagger.scorer
    tagger.scorer = lambda passages: scorer([passages[0], *(["?"] * len(forms) for forms in passages[1:])])
    redacted = Redactor(tagger)("ཚེ་རིང་ཕྱིན།\nཚེ་རིང་གི་ལམ་རིང།").text
    assert redacted == "[PER-1]་ཕྱིན།\n[PER-1]་གི་ལམ་རིང།"


def test_an_unlikely_name_is_hidden_and_a_very_unlikely_one_is_doubtful(fake):
    redaction = Redactor(fake({"زوڭتاي": ("B-NHCS", 0.3), "قوڭراق": ("B-NHCS", 0.06)}))("زوڭتاي كەلدى. قوڭراق")
    assert redaction.text == "[NHCS-1] كەلدى. قوڭراق"
    assert [span.text for span in redaction.doubtful] == ["قوڭراق"]


def test_an_everyday_word_that_the_model_calls_a_name_is_hidden_only_after_a_role_word(fake):
    redactor = Redactor(fake({"بازار": "B-NHCS"}))
    assert [span.text for span in redactor("بازار ئېچىلدى.").doubtful] == ["بازار"]
    assert redactor("جاۋابكار بازار كەلدى. بازارنى تۇتتى.").text == "جاۋابكار [NHCS-1] كەلدى. [NHCS-1] تۇتتى."


def test_a_person_keeps_one_placeholder_when_the_model_changes_its_mind(fake):
    redactor = Redactor(fake({"زوڭتاي": "B-NHCS", "زوڭتاينى": "B-NHVI"}))
    assert redactor("زوڭتاي كەلدى. زوڭتاينى كۆردى. زوڭتاي").text == "[NHCS-1] كەلدى. [NHCS-1] كۆردى. [NHCS-1]"


def test_two_people_in_one_of_the_model_s_spans_get_their_own_placeholders(fake):
    redactor = Redactor(fake({"مەمەت": "B-NHCS", "قوشنىسى": "I-NHCS", "ياسىن": "I-NHCS"}))
    assert redactor("مەمەت قوشنىسى ياسىن. مەمەتكە").text == "[NHCS-1] قوشنىسى [NHCS-2]. [NHCS-1]"


def test_types_take_the_place_of_people_and_places(fake):
    tagger = fake({"مەمەت": "B-NHCS", "ياسىن": "B-NHVI", "بۈگۈن": "B-NT"})
    assert Redactor(tagger, ["nhvi", "NT"])("بۈگۈن مەمەت بىلەن ياسىن").text == "[NT-1] مەمەت بىلەن [NHVI-1]"


def test_pages_of_one_file_share_names_and_scanned_pages_lose_their_digits(rules):
    pages = [
        Document("زوڭتاي 12 قوي ئالدى.", source=Source("a.pdf", page=1)),
        Document("جاۋابكار زوڭتاي 12", meta={"ocr": True}, source=Source("a.pdf", page=2)),
        Document("زوڭتاي", source=Source("b.pdf", page=1)),
    ]
    texts = [redaction.text for redaction in rules.pipe(pages)]
    assert texts == ["[PERSON-1] 12 قوي ئالدى.", "جاۋابكار [PERSON-1] [NUMBER-1]", "زوڭتاي"]


def test_a_redactor_that_would_leak_is_refused(fake, rules):
    things = Schema("things", [EntityType("WHO")])
    with pytest.raises(UsageError, match="starter"):
        Redactor(fake(starter=True))
    with pytest.raises(UsageError, match="--types"):
        Redactor(fake(schema=things))
    for types in (["NOBODY"], []):
        with pytest.raises(UsageError, match="unknown type"):
            Redactor(fake(), types)
    with pytest.raises(DataError, match="script"):
        rules("被告人张伟盗窃了手机")
    assert Redactor(fake({"زوڭتاي": "B-WHO"}, schema=things), ["WHO"])("زوڭتاي، زوڭتايغا").text == "[WHO-1]، [WHO-1]"


PARTS = ["مەمەت", "جاۋابكار", "زوڭتاي", "تۇغۇلغان", "1988", "-يىلى", "13900001234", "a@b.cn", "يولى", "ۋە"]


@given(st.lists(st.sampled_from([*PARTS, *" \n\r.،:(-*\u200f😀ﻻ"]), max_size=25))
def test_putting_the_hidden_spans_back_gives_the_original(rules, parts):
    text = "".join(["ۋە ", *parts])
    redaction = rules(text)
    rebuilt, position = "", 0
    for span, placeholder in zip(redaction.hidden, redaction.placeholders, strict=True):
        assert position <= span.start
        rebuilt, position = rebuilt + text[position : span.start] + placeholder, span.end
    assert rebuilt + text[position:] == redaction.text
    assert "a@b" not in redaction.text and "13900001234" not in redaction.text


def test_a_first_name_keeps_its_placeholder_when_the_model_takes_in_an_everyday_word(fake):
    redactor = Redactor(fake({"زوڭتاي": "B-NHCS", "قوڭراق": "I-NHCS", "پۇلنى": "I-NHCS"}))
    assert redactor("زوڭتاي قوڭراق كەلدى. زوڭتاي پۇلنى ئالدى.").placeholders == ["[NHCS-1]"] * 2
