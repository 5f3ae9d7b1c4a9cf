import dataclasses
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lowres_ner.errors import DataError
from lowres_ner.plugin import Piece, registry
from lowres_ner.text import splitting

LANGUAGES = registry.languages


@pytest.mark.parametrize(
    ("code", "text", "forms"),
    [
        ("ug", "2018-يىلى 3.5 يۈەن،", "2018 -يىلى 3.5 يۈەن ،"),
        ("ug", "لى** ××، A12345", "لى ** ×× ، A12345"),
        ("ug", "ئۈرۈمچى-قەشقەر", "ئۈرۈمچى - قەشقەر"),
        ("ug", "2018ـيىلى ـ كىتاب\u200bئالما", "2018 -يىلى - كىتاب ئالما"),
        ("ug", "شهههر یېڭی كو\u065aل", "شەھەر يېڭى كۆل"),
        ("mn", "Д.Бат ХК-ийн АНУ-Хятад TV-ээр XXзуун", "Д . Бат ХК -ийн АНУ - Хятад TV -ээр XXзуун"),
        ("mn", "ᠬᠠᠨ\u180eᠠ\u202fᠶᠢᠨ ᠨᠣᠮ\u180eᠤᠨ᠃", "ᠬᠠᠨ\u180eᠠ \u180eᠶᠢᠨ ᠨᠣᠮ \u180eᠤᠨ ᠃"),
        ("kk", "2,5% 5-ші єылым", "2,5 % 5 -ші ғылым"),
        ("bo", "ལྷ་སར་ཕྱིན།", "ལྷ་ ས ར་ ཕྱིན །"),
        ("bo", "སྒྲོལ་མས་གྲྭའི་ཁམས་དགས་པའིའོ", "སྒྲོལ་ མ ས་ གྲྭ འི་ ཁམས་ དགས་ པ འིའོ"),
        ("bo", "དཔལ་འབྱོར་བཀྲ་ཤིས་ཆོས་ནས་དཀར", "དཔལ་ འབྱོར་ བཀྲ་ ཤིས་ ཆོས་ ནས་ དཀར"),
        ("bo", "ཤྲཱིས་༢༠་་་དང༌། ", "ཤྲཱི ས་ 20 དང་ །"),
        ("und", "ရန်ကုန်သို့ကမ္ဘာသင့်အင်္ဂလိပ်၂၀", "ရန် ကုန် သို့ ကမ္ဘာ သင့် အင်္ဂ လိပ် 20"),
        ("und", "ไปเรา ភ្នំពេញ", "ไป เรา ភ្នំ ពេ ញ"),
        ("und", "我住在拉萨 Lhasa", "我 住 在 拉 萨 Lhasa"),
        ("und", "አበበ፡ሄደ፡፡", "አበበ ሄደ ፡፡"),
        ("und", "हिन्दी བཀྲ་ཤིས ที่นี่ 𞤀𞤣", "हिन्दी བཀྲ ཤིས ที่ นี่ 𞤀𞤣"),
    ],
)
def test_a_text_splits_into_these_words(code, text, forms):
    assert LANGUAGES[code].words(text).forms == forms.split(" ")


@pytest.mark.parametrize("code", ["ug", "bo", "mn", "kk", "und"])
@given(text=st.text(max_size=40))
def test_any_string_gives_ordered_words_and_a_stable_normal_form(code, text):
    language = LANGUAGES[code]
    words, normal = language.words(text), language.normalize(text).text
    edges = [edge for pair in zip(words.starts, words.ends, strict=True) for edge in pair]
    assert edges == sorted(edges)
    assert all(form.split() == [form] for form in words.forms)
    assert language.normalize(normal).text == normal


def test_a_syllable_has_its_tsheg_but_its_offsets_do_not():
    words = LANGUAGES["bo"].words("ལྷ་སར་ཕྱིན")
    assert list(zip(words.starts, words.ends, strict=True)) == [(0, 2), (3, 4), (4, 5), (6, 10)]


@pytest.mark.parametrize(
    ("code", "text", "forms"),
    [
        ("bo", "དཔལ་འབྱོར་སྒྲོལ་མས་གྲྭའི་ཁམས་དགས།", "དཔལ འབྱོ ར སྒྲོལ མ ས གྲྭ འི ཁམས དག ས །"),
        ("und", "ရန်ကုန် \ufedb\ufe98\ufe8e\ufe8f ไป", "ရ န် ကု န် \ufedb\ufe98\ufe8e\ufe8f ไ ป"),
    ],
)
def test_version_1_still_gives_the_words_that_its_models_learned(code, text, forms):
    assert LANGUAGES[code].at_version(1).words(text).forms == forms.split(" ")


def test_a_dropped_mark_stays_within_its_word():
    assert LANGUAGES["mn"].words("ᠨᠣᠮ\u180b ᠨᠣᠮ").ends == [4, 8]


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("ug", ["1. ئەركىن 3.5 يۈەن ئالدى.", "كىم كەلدى؟", "ئۇ"]),
        ("mn", ["Д. Бат ба Ц.Дорж ирэв.", "«Сайн уу?» гэв."]),
        ("kk", ["Ол 2020 ж. келді!", "Біз кеттік."]),
        ("bo", ["ཁོ་ཕྱིན། །", "ཡག་པོ་འདུག", "ང་འགྲོ།"]),
        ("und", ["我来了。", "አበበ ሄደ።", "Done."]),
    ],
)
def test_sentences_end_where_the_language_ends_them(code, sentences):
    text = " ".join(sentences) + "\r\n\r\nx "
    assert [text[start:end] for start, end in LANGUAGES[code].sentences(text)] == [*sentences, "x"]


@pytest.mark.parametrize(
    ("code", "text", "kept"),
    [
        ("ug", " \u200fلى **،\u202c", "لى **"),
        ("ug", "«ئالما» 5%.", "«ئالما» 5%"),
        ("bo", "་ལྷ་ས༌། །", "ལྷ་ས"),
        ("und", " ., ", ""),
    ],
)
def test_trimming_takes_only_sentence_punctuation_and_blanks(code, text, kept):
    assert text[slice(*LANGUAGES[code].trim(text, 0, len(text)))] == kept


@pytest.mark.parametrize(
    ("code", "text", "script"),
    [
        ("ug", "Apple iPhone 6s Plus ئالدى", "Arab"),
        ("ug", "https://www.example.org/some/long/path?with=many&words كۆر", "Arab"),
        ("ug", "ئەركىن (艾尔肯·买买提)", "Arab"),
        ("ug", "Ürümchi (ئۈرۈمچى) chong bir sheher bolidu", "Latn"),
        ("ug", "Мән Microsoft Word ишлитимән", "Cyrl"),
        ("ug", "Adil Qeshqerge (喀什噶尔) bardi", "Latn"),
        ("ug", "他在喀什买了一部 iPhone 手机", "Hani"),
        ("ug", "12:30 www.example.org", None),
        ("mn", "\ue2c1\ue27f\ue317", "Mong"),
        ("und", "東京に住んでいます", "Hani"),
        ("und", "ᚠᚢᚦ", "Zzzz"),
        pytest.param("ug", "Мән ишлитимән " * 2000 + "ئۇ كەلدى www.example.org " * 2001, "Arab", id="long"),
    ],
)
def test_the_script_is_that_of_the_whole_document(code, text, script):
    assert LANGUAGES[code].detect_script(text) == script


@pytest.mark.parametrize(
    ("code", "model", "read", "refused"),
    [
        ("ug", "Arab", ["Latn", "Cyrl", None], ["Hani"]),
        ("bo", "Tibt", ["Tibt"], ["Latn", "Hani"]),
        ("mn", "Cyrl", ["Cyrl"], ["Mong", "Latn"]),
        ("kk", "Cyrl", ["Latn"], ["Arab"]),
        ("kk", "Arab", ["Cyrl", "Latn"], ["Hani"]),
        ("und", "Ethi", ["Ethi", "Latn"], ["Hani"]),
    ],
)
def test_a_model_reads_only_what_can_be_spelt_in_its_script(code, model, read, refused):
    assert [source for source in read + refused if LANGUAGES[code].can_read(source, model)] == read


def test_a_corpus_in_a_foreign_script_is_refused_by_name():
    with pytest.raises(DataError, match=r"Hani.*--lang"):
        LANGUAGES["bo"].main_script(["我住在拉萨", "ལྷ"])


def test_the_generic_language_knows_direction_spacing_and_letters():
    script = LANGUAGES["und"].script
    assert (script("hebr").direction, script("Thai").spaced, script("Ethi").spaced) == ("rtl", False, True)
    assert set("ሀጯ።") <= set(script("Ethi").letters)


def test_threads_get_the_same_words_while_the_cache_overflows(monkeypatch):
    monkeypatch.setattr(splitting, "_CACHED_CHUNKS", 5)
    texts = [f"{number}-yili Adil{'a' * (number % 7)} keldi." for number in range(400)]
    language = dataclasses.replace(LANGUAGES["ug"])
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: language.words(text, "Arab"), texts))
    assert found == [LANGUAGES["ug"].words(text, "Arab") for text in texts]


def test_a_caution_is_given_once(caplog):
    language = dataclasses.replace(LANGUAGES["mn"])
    for _ in range(2):
        language.words("\ue2c1\ue27f")
    assert caplog.text.count("Menksoft") == 1


def test_the_uyghur_extractor_gives_the_word_list_and_then_suffixes():
    counts = {"ئۆيدىن": 2, "،": 9, "2018": 9, "-يىلى": 3, "يىلى": 1, "ئالما": 1}
    pieces = list(registry.extractors["uyghur"].extract(counts, 2))
    assert pieces[:3] == [Piece("يىلى"), Piece("ئۆيدىن"), Piece("دىن", initial=False)]


def test_the_tibetan_extractor_learns_syllables_and_stacks():
    pieces = list(registry.extractors["tibetan"].extract({"སྒྲོལ": 2, "བསྒྲོད": 1, "བསྒྲོས": 1}, 2))
    assert pieces[0] == Piece("སྒྲོལ")
    assert {Piece("སྒྲོ"), Piece("སྒྲོ", initial=False)} <= set(pieces)
    assert Piece("བསྒྲོད") not in pieces
