import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lowres_ner import Redactor
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import EntityType, Lexicon, Schema
from lowres_ner.text import Document, Source, Span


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
        ("ئامىنە كەلدى. ئامىنىنىڭ ئۆيى، ئامىنىگە.", "[PERSON-1] كەلدى. [PERSON-1]نىڭ ئۆيى، [PERSON-1]گە."),
        ("قوڭراققا باردى. جاۋابكار زوڭتاي قوڭراق.", "[PERSON-1]قا باردى. جاۋابكار [PERSON-1]."),
        ("مەمەت ئەلى بىلەن مەمەت ياسىن", "[PERSON-1] بىلەن [PERSON-2]"),
        ("ﻣﻪﻣﻪﺕ كەلدى. مە\u200fمـەت كەتتى.", "[PERSON-1] كەلدى. [PERSON-1] كەتتى."),
        ("Guwahchi Zongtay Qongraq keldi. Zongtayning öyi.", "Guwahchi [PERSON-1] keldi. [PERSON-1]ning öyi."),
        ("Гуваһчи Зоңтай кәлди, у Зоңтайға бәрди.", "Гуваһчи [PERSON-1] кәлди, у [PERSON-1]ға бәрди."),
        ("جاۋابكار زوڭتاي (Zongtay) سوتقا كەلدى.", "جاۋابكار [PERSON-1] ([PERSON-1]) سوتقا كەلدى."),
        ("ئاقبۇلاق يېزىسىدا تۇرىدۇ. ئاقبۇلاققا كەتتى.", "[PLACE-1] تۇرىدۇ. [PLACE-2]قا كەتتى."),
        ("گۇۋاھچى 1: زوڭتاي (张伟) كەلدى.", "گۇۋاھچى 1: [PERSON-1] ([PERSON-1]) كەلدى."),
        ("سوتچى: ئا. قوڭراق", "سوتچى: [PERSON-1]"),
        ("Bügün guwahchi erkin qongraq keldi.", "Bügün guwahchi [PERSON-1] keldi."),
        ("سوتچى: زوڭتاي بېلىقچى\nكاتىپ ئاق قوڭراق", "سوتچى: [PERSON-1]\nكاتىپ [PERSON-2]"),
        ("جاۋابكار زوڭتاي تاغلىق (张伟)، ئەر.", "جاۋابكار [PERSON-1] ([PERSON-1])، ئەر."),
        ("جاۋابكار زوڭتاي تاغلىق، ئەر.", "جاۋابكار [PERSON-1]، ئەر."),
        ("گۇۋاھچىلار مەڭلىك قوڭراق ۋە ياسىن كەلدى.", "گۇۋاھچىلار [PERSON-1] ۋە [PERSON-2] كەلدى."),
        ("كاتىپ: مەڭلىك قوڭراق\nپۇلنى مەڭلىككە بەردى.", "كاتىپ: [PERSON-1]\nپۇلنى [PERSON-1]كە بەردى."),
        ("جاۋابكار زوڭتاي كەلدى، ياسىن كەتتى.", "جاۋابكار [PERSON-1] كەلدى، [PERSON-2] كەتتى."),
        ("ئەركىن تۇرسۇن (Arken Tuerxun) كەلدى.", "[PERSON-1] ([PERSON-1]) كەلدى."),
        ("ئانىسى مەھبۇبە سائادەتنىڭ ئۆيىدە قونغان.", "ئانىسى [PERSON-1] [PERSON-2]نىڭ ئۆيىدە قونغان."),
        (
            "Guwahchi Zemire Zongtayowa keldi. Shu küni turghan Zong-\ntayowa xewer qilghan.",
            "Guwahchi [PERSON-1] keldi. Shu küni turghan [PERSON-1] xewer qilghan.",
        ),
        ("ئادرېسى: قارا تاغ ئاستى 7\nسوت تۈگىدى.", "ئادرېسى: [ADDRESS-1]\nسوت تۈگىدى."),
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
        ("139 0000 \n1111", "PHONE"),
        ("139-0000-\r\n  11 11", "PHONE"),
        ("بىر ئۈچ توققۇز نۆل نۆل نۆل نۆل بىر بىر", "PHONE"),
        ("zr1988@\nexample.org", "EMAIL"),
        ("zr\n1988@exam\nple.\norg", "EMAIL"),
        ("zr1988 (at) example (dot) org", "EMAIL"),
        ("zr1988%40example.org", "EMAIL"),
        ("https://example.org/arken.tuerxun", "LINK"),
        ("example.org/u/\narken", "LINK"),
        ("polat_seley88", "USERNAME"),
        ("@polat", "USERNAME"),
        ("8374/03", "CASE"),
        ("(2021) شىن 4002 ھەق تەلەپ دەسلەپكى 318-نومۇر", "CASE"),
        ("（2021）新4002民初318号", "CASE"),
        ("AB12 CDE", "ID"),
        ("polat.seley", "USERNAME"),
        ("Arken%20Tuerxun", "UNREAD"),
        ("شىن F·7K218", "PLATE"),
        ("5-بىنا 2-ئىشىك 301-ئۆي", "ADDRESS"),
        ("გიორგი ზოიძე", "UNREAD"),
        ("艾尔肯", "UNREAD"),
        ("%D9%85%DB%95%D9%85%DB%95%D8%AA", "UNREAD"),
        ("&#1605;&#1749;&#1605;", "UNREAD"),
        ("زوڭ\ufffdتاي", "UNREAD"),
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


def test_a_value_that_needs_a_cue_is_also_hidden_where_it_recurs_without_one(rules):
    text = "نومۇرى {0} ئىدى. {1} تۇغۇلغان. ئۇ {0} دېدى. شۇ {1} ئىدى."
    assert rules(text.format("55501", "2015.04.17")).text == text.format("[PHONE-1]", "[BIRTHDATE-1]")


def test_a_language_without_a_word_for_born_has_every_date_hidden(fake):
    assert Redactor(fake(lang="und", script="Latn"))("She came on 17 April 1988.").text == "She came on [DATE-1]."


@pytest.mark.parametrize(
    ("lang", "text", "redacted"),
    [
        ("kk", "Ол 1988 жылы 17 сәуірде туған.", "Ол [BIRTHDATE-1] туған."),
        ("kk", "Сот 2021 жылғы 3 наурызда өтті.", None),
        ("kk", "Оның ЖСН 880417300123, көлігі 123 ABC 02.", "Оның ЖСН [ID-1], көлігі [PLATE-1]."),
        ("kk", "Іс № 7141-21-00-1/318 қаралды.", "Іс № [CASE-1] қаралды."),
        ("kk", "Ол Абай көшесі, 5-үй, 31-пәтер деді.", "Ол [PLACE-1], [ADDRESS-1] деді."),
        ("kk", "Куә Зоңтай келді. Зоңтайдың сөзі.", "Куә [PERSON-1] келді. [PERSON-1]дың сөзі."),
        ("kk", "Кеше Б. Зоңтаевқа хат келді.", "Кеше [PERSON-1]қа хат келді."),
        ("mn", "Гэрч Цэцэг ирэв. Талд цэцэг, наран.", "Гэрч [PERSON-1] ирэв. Талд цэцэг, наран."),
        ("mn", "Бид Ганболдын гэрт очив.", "Бид [PERSON-1]ын гэрт очив."),
        ("mn", "Тэр 1988 оны 4 дүгээр сарын 17-нд төрсөн.", "Тэр [BIRTHDATE-1] төрсөн."),
        (
            "mn",
            "РД УБ88041712, 12-34 УБА, 5-р байр 31 тоот.",
            "РД [ID-1], [PLATE-1], [ADDRESS-1].",
        ),
        ("bo", "ཚེ་རིང་གིས་ལམ་རིང་པོ་ཕྱིན།", "[PERSON-1]་གིས་ལམ་རིང་པོ་ཕྱིན།"),
        ("bo", "དེ་རིང་ཉི་མ་ཤར་སོང་།", None),
        ("bo", "ཉི་མ་བཀྲ་ཤིས་ཕྱིན།", "[PERSON-1]་ཕྱིན།"),
        ("bo", "དཔང་པོ་གཡང་ཐར་གྱིས་བཤད། གཡང་ཐར་ཕྱིན།", "དཔང་པོ་[PERSON-1]་གྱིས་བཤད། [PERSON-1]་ཕྱིན།"),
    ],
)
def test_each_language_has_its_own_roles_suffixes_and_numbers(fake, lang, text, redacted):
    assert Redactor(fake(lang=lang))(text).text == (redacted or text)


@pytest.mark.parametrize("wall", ["\t", " | ", "    "])
def test_every_birth_date_in_a_column_is_hidden(rules, wall):
    rows = [("ئىسمى", "تۇغۇلغان ۋاقتى"), ("مەمەت", "2015.04.17"), ("ياسىن", "2016.05.18"), ("ئامىنە", "2017.06.19")]
    redaction = rules("\n".join(map(wall.join, rows)))
    assert [span.text for span in redaction.hidden if span.label == "BIRTHDATE"] == [date for _, date in rows[1:]]


def test_a_table_s_headings_say_which_cells_are_private(rules):
    cells = ["ئىسمى", "پۇل", "ئادرېسى", "قارا تاش", "1200", "كونا بازار", "ئاق تاغ", "3400", "يېڭى باغ"]
    text = "\n".join(cells)
    spans = [[text.index(cell), text.index(cell) + len(cell)] for cell in cells]
    redacted = rules(Document(text, meta={"tables": [[spans[:3], spans[3:6], spans[6:]]]})).text
    assert redacted.split("\n")[3:] == ["[PERSON-1]", "1200", "[ADDRESS-1]", "[PERSON-2]", "3400", "[ADDRESS-2]"]


@pytest.mark.parametrize("line", ["被告人艾尔肯·吐尔逊，住喀什市解放北路。", "Arken lives near the old market."])
def test_a_line_that_no_model_can_read_is_hidden(rules, line):
    text = "سوت ئوچۇق ئېچىلدى ۋە دېلو قارار بىلەن تۈگىدى.\n{}\nسوت شۇ كۈنى تۈگىدى."
    assert rules(text.format(line)).text == text.format("[UNREAD-1]")


def test_several_models_propose_together_and_each_reads_its_own_script(fake):
    chinese = fake({"艾": "B-PER"}, lang="und", script="Hani")
    redactor = Redactor([fake({"زوڭتاي": "B-NHCS"}), fake({"قوڭراق": "B-PER"}, schema=chinese.schema), chinese])
    assert redactor("زوڭتاي كەلدى. قوڭراق كەتتى.\n艾，来").text == "[PERSON-1] كەلدى. [PERSON-2] كەتتى.\n[PERSON-3]，来"


def test_in_an_unspaced_script_a_name_repeats_but_its_syllables_do_not(fake):
    redacted = Redactor(fake(lang="bo"))(Document("གཡང་ཐར་ཕྱིན།\nགཡང་ཐར་གྱི་ལམ་ཐར།", [Span(0, 6, "PER")])).text
    assert redacted == "[PERSON-1]་ཕྱིན།\n[PERSON-1]་གྱི་ལམ་ཐར།"


def test_an_unlikely_name_is_hidden_and_a_very_unlikely_one_is_doubtful(fake):
    redaction = Redactor(fake({"زوڭتاي": ("B-NHCS", 0.3), "قوڭراق": ("B-NHCS", 0.03)}))("زوڭتاي كەلدى. قوڭراق")
    assert (redaction.text, redaction.unsure) == ("[PERSON-1] كەلدى. قوڭراق", [True])
    assert redaction.record()["doubtful"] == [{"start": 14, "end": 20, "reason": "possible, by a model's score"}]


def test_an_everyday_word_that_a_model_or_the_input_calls_a_person_is_hidden(fake, rules):
    text, redacted = "سەكسەننىڭ ئېيتىشىچە، قۇلۇپ بۇزۇلغان.", "[PERSON-1]نىڭ ئېيتىشىچە، قۇلۇپ بۇزۇلغان."
    by_model = Redactor(fake({"سەكسەننىڭ": ("B-NHCS", 0.98)}))(text)
    assert (by_model.text, by_model.unsure) == (redacted, [True])
    assert rules(Document(text, [Span(0, 9, "witness")])).text == redacted


def test_a_place_that_a_model_finds_is_hidden_even_if_it_is_built_like_an_everyday_word(fake):
    redactor = Redactor(fake({"ئۈرۈمچىدە": ("B-NS", 0.8)}))
    assert "ئۈرۈمچى" not in redactor("ئۇ ھازىر ئۈرۈمچىدە تۇرىدۇ.").text


def test_an_everyday_word_spreads_only_if_it_follows_a_role_word(rules):
    text = "{} بازار كەلدى. بازارنى تۇتتى."
    for before, spreads in (("جاۋابكار", True), ("بۈگۈن", False)):
        redaction = rules(Document(text.format(before), [Span(len(before) + 1, len(before) + 6, "NHCS")]))
        assert (len(redaction.hidden), len(redaction.doubtful)) == (1 + spreads, 1 - spreads)


def labelled(fake, marked):
    """Redact an English text in which only the {marked} spans are known to be people."""
    spans = [Span(m.start() - 2 * n, m.end() - 2 * n - 2, "PER") for n, m in enumerate(re.finditer("{.*?}", marked))]
    return Redactor(fake(lang="und", script="Latn"))(Document(re.sub("[{}]", "", marked), spans)).text


def test_a_common_word_in_one_wrong_span_does_not_spread(fake):
    rest = " Of course the rest of it was out of order, like most of the files of the court."
    assert labelled(fake, "We saw {Zongtay of Qongraq}." + rest) == "We saw [PERSON-1]." + rest
    assert labelled(fake, "It is {of} no use." + rest) == "It is [PERSON-1] no use." + rest


def test_a_name_is_found_again_across_an_invisible_character(fake):
    assert labelled(fake, "We saw {Zongtay}, and Zong\u200btay left.") == "We saw [PERSON-1], and [PERSON-1] left."


def test_case_numbers_in_a_row_are_no_date(fake):
    assert labelled(fake, "See nos. 8374/03, 123/2019 and 4567/11.") == "See nos. [CASE-1], [CASE-2] and [CASE-3]."


def test_people_who_share_a_surname_keep_their_own_placeholders(fake):
    text = "We met {Arslan Zongtayev} and {Dina Zongtayeva} and {Timur Zongtayev}. Then Zongtayeva saw A. Zongtayev."
    assert labelled(fake, text) == "We met [PERSON-1] and [PERSON-2] and [PERSON-3]. Then [PERSON-2] saw [PERSON-1]."


def test_a_person_has_one_neutral_placeholder_whatever_the_model_calls_them(fake):
    redactor = Redactor(fake({"زوڭتاي": "B-NHCS", "زوڭتاينى": "B-NHVI"}))
    assert redactor("زوڭتاي كەلدى. زوڭتاينى كۆردى.").text == "[PERSON-1] كەلدى. [PERSON-1]نى كۆردى."


def test_two_people_in_one_of_the_model_s_spans_get_their_own_placeholders(fake):
    redactor = Redactor(fake({"مەمەت": "B-NHCS", "قوشنىسى": "I-NHCS", "ياسىن": "I-NHCS"}))
    assert redactor("مەمەت قوشنىسى ياسىن. مەمەتكە").text == "[PERSON-1] قوشنىسى [PERSON-2]. [PERSON-1]كە"


@pytest.mark.parametrize(
    ("types", "redacted"),
    [
        (None, "بۈگۈن [PERSON-1] بىلەن [PERSON-2] [PLACE-1] كەلدى"),
        (["NT"], "[NT-1] [PERSON-1] بىلەن [PERSON-2] بازاردىن كەلدى"),
        (["person"], "بۈگۈن [PERSON-1] بىلەن [PERSON-2] بازاردىن كەلدى"),
        (["nhvi", "PLACE"], "بۈگۈن مەمەت بىلەن [PERSON-1] [PLACE-1] كەلدى"),
    ],
)
def test_people_stay_hidden_unless_only_some_kinds_of_them_are_named(fake, types, redacted):
    redactor = Redactor(fake({"مەمەت": "B-NHCS", "ياسىن": "B-NHVI", "بۈگۈن": "B-NT", "بازاردىن": "B-NS"}), types)
    assert redactor("بۈگۈن مەمەت بىلەن ياسىن بازاردىن كەلدى").text == redacted
    assert ("NHCS (people!)" in redactor.summary()) == ("مەمەت" in redacted)


def test_a_type_is_private_by_its_schema_or_else_by_its_name(fake):
    kinds = [EntityType("PER", person=True), EntityType("VICTIM"), EntityType("CONTACT")]
    kinds += [EntityType("ILLNESS", private=True), EntityType("JUDGE", private=False)]
    words = {"aa": "B-VICTIM", "bb": "B-CONTACT", "cc": "B-ILLNESS", "dd": "B-JUDGE"}
    redactor = Redactor(fake(words, lang="und", script="Latn", schema=Schema("s", kinds)))
    assert redactor("aa; bb; cc; dd").text == "[PERSON-1]; [CONTACT-1]; [ILLNESS-1]; dd"
    assert redactor.summary().endswith("It leaves JUDGE visible.")


def test_lists_hide_and_keep_phrases_with_their_inflected_forms(fake):
    hide, keep = Lexicon.parse(["زوڭتاي", "قىزىل زاۋۇت", "مەمەت"]), Lexicon.parse(["ياسىن ئەلى", "ئامىنە", "مەمەت"])
    redactor = Redactor(fake(), hide=hide, keep=keep)
    assert redactor("زوڭتايغا قىزىل زاۋۇتتا").text == "[PERSON-1] [HIDDEN-1]"
    assert redactor("سوتچى ياسىن ئەلىنىڭ سۆزى. مەمەت").text == "سوتچى ياسىن ئەلىنىڭ سۆزى. [PERSON-1]"
    assert redactor("ئامىنە كەلدى. ئامىنە قوڭراق كەتتى.").text == "ئامىنە كەلدى. [PERSON-1] كەتتى."


def test_a_plugin_s_plain_lists_of_names_roles_and_suffixes_are_enough(fake):
    tagger = fake(lang="und", script="Latn")
    tagger.language = replace(tagger.language, given_names=["Dolma"], role_words=["chief witness"], suffixes=["la"])
    redacted = Redactor(tagger)("Dolmala met the chief witness Zongtay.").text
    assert redacted == "[PERSON-1]la met the chief witness [PERSON-2]."


def test_a_checkpoint_can_stop_the_rules_after_the_model_has_run(fake):
    tagger, scored = fake(), []
    scorer = tagger.scorer
    tagger.scorer = lambda passages: scored.append(passages) or scorer(passages)

    def checkpoint():
        if scored:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        Redactor(tagger, checkpoint=checkpoint)("مەمەت كەلدى.")


def test_the_texts_of_a_case_share_their_names(rules):
    texts = ["زوڭتاي كەلدى.", "جاۋابكار زوڭتاي قوڭراق كەتتى."]
    assert next(rules.pipe(texts)).text == texts[0]
    assert [done.text for done in rules.pipe(texts, case=True)] == ["[PERSON-1] كەلدى.", "جاۋابكار [PERSON-1] كەتتى."]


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
    with pytest.raises(DataError, match="does not read as Uyghur"):
        rules("Arken lives near the old market.\nDolma has never been there with him.")
    with pytest.raises(DataError, match="not plain text"):
        rules(r"{\rtf1\ansi \u1605?\u1749?}")
    redactor = Redactor(fake({"زوڭتاي": "B-WHO"}, schema=things), ["WHO"])
    assert redactor("زوڭتاي، زوڭتايغا. مەمەت").text == "[WHO-1]، [WHO-1]. [PERSON-1]"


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
    assert redactor("زوڭتاي قوڭراق كەلدى. زوڭتاي پۇلنى ئالدى.").placeholders == ["[PERSON-1]"] * 2
