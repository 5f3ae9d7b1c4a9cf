"""Languages without a plugin: ISO 639 codes, files of letter rules, and rebuilding them from a model."""

import logging

import pytest
from pydantic import ValidationError

from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import LanguageSpec, registry
from lowres_ner.testing import LanguageContract
from lowres_ner.text.letters import UnseenLetters, seen_letters

LANGUAGES = registry.languages
KAF, KEHEH, YEH, FARSI_YEH, HEH, AE = "\u0643\u06a9\u064a\u06cc\u0647\u06d5"


def from_file(tmp_path, content, encoding="utf-8"):
    (path := tmp_path / "rules.toml").write_text(content, encoding=encoding)
    return LANGUAGES.find(path)


def stored(language):
    return LANGUAGES.restore(LanguageSpec.model_validate_json(language.spec.model_dump_json()))


@pytest.mark.parametrize(
    ("given", "code", "name", "scripts"),
    [
        ("ne", "ne", "Nepali", ["Deva"]),
        ("NEP", "ne", "Nepali", ["Deva"]),
        ("bur", "my", "Burmese", ["Mymr"]),
        ("ja", "ja", "Japanese", ["Hani"]),
        ("sr-Latn", "sr", "Serbian", ["Latn"]),
        ("pt_BR", "pt", "Portuguese", ["Latn"]),
    ],
)
def test_an_iso_code_needs_no_plugin(given, code, name, scripts):
    language = stored(LANGUAGES.find(given))
    assert (language.code, language.name, [script.code for script in language.scripts]) == (code, name, scripts)
    assert language.generic and not language.undetermined
    assert language.main_script(["Абв где"]) == "Cyrl"


@pytest.mark.parametrize(("given", "code"), [("uig", "ug"), ("tib", "bo"), ("khk", "mn"), ("UND", "und")])
def test_any_code_of_a_language_finds_its_plugin(given, code):
    assert LANGUAGES.find(given) is LANGUAGES[code]


@pytest.mark.parametrize(
    ("given", "hint"), [("uyghur", '"ug"'), ("Nepaly", '"ne"'), ("xx", "ISO 639"), ("sr-Abcd", "ISO"), ("", "ISO")]
)
def test_a_typo_is_an_error_with_a_hint(given, hint):
    with pytest.raises(UsageError, match=f"unknown language.*{hint}"):
        LANGUAGES.find(given)


@pytest.mark.parametrize(
    ("code", "typed", "standard"),
    [
        ("ckb", f"{KAF}ورد{YEH}", f"{KEHEH}ورد{FARSI_YEH}"),
        ("ckb", f"ه{HEH}\u200cولێر خان{HEH}", f"ه{AE}ولێر خان{AE}"),
        ("ur", f"لا{HEH}ور {KAF}راچ{YEH}", f"لا\u06c1ور {KEHEH}راچ{FARSI_YEH}"),
        ("prs", f"{KAF}ابُل", f"{KEHEH}ابل"),
        ("arz", f"{KEHEH}ر{FARSI_YEH}م", f"{KAF}ر{YEH}م"),
        ("ps", f"{KAF}{YEH} {FARSI_YEH}", f"{KEHEH}{YEH} {FARSI_YEH}"),
        ("fa", "\ufedb\ufe98\ufe8e\ufe8f", f"{KEHEH}تاب"),
        ("und", f"{KAF}{KEHEH}", f"{KAF}{KEHEH}"),
    ],
)
def test_keyboard_variants_become_the_letters_of_the_language(code, typed, standard):
    assert stored(LANGUAGES.find(code)).normalize(typed).text == standard


def test_a_dropped_vowel_point_stays_within_its_word():
    assert LANGUAGES.find("ar").words("كتابٌ").ends == [5]


@pytest.mark.parametrize(
    ("code", "forms", "variant"),
    [
        ("yo", "Ọ̀ṣun ní Ɗan İzmir ışık", "Osun ni Dan Izmir isik"),
        ("ne", "नेपाल ရန် йод ёж", "नेपाल ရန် йод еж"),
        ("ckb", f"{KEHEH}{AE}س خان{AE}", f"{KEHEH}{HEH}س خان{AE}"),
        ("kk", "ёж é", "ёж é"),
    ],
)
def test_a_variant_drops_only_what_typists_drop(code, forms, variant):
    assert LANGUAGES.find(code).variant(forms.split()) == variant.split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_rules_is_kept_in_the_spec(tmp_path, encoding):
    rules = 'code = "ro"\n[replace]\n"ş" = "ș"\n".*" = "!"\n[replace_final]\n"î" = "â"\n[variants]\n"k" = "c"'
    language = from_file(tmp_path, rules, encoding)
    (tmp_path / "rules.toml").unlink()
    language = stored(language)
    assert (language.name, language.normalize("Ias\u0327i înspî a.*").text) == ("Romanian", "Iași înspâ a!")
    assert language.variant(["kș"]) == ["cs"]


def test_a_files_rules_outrank_the_defaults_of_its_script(tmp_path):
    language = from_file(tmp_path, f'code = "FA"\n[replace]\n"{KEHEH}" = "{KAF}"')
    assert language.normalize(f"{KEHEH}{KAF}{YEH}").text == f"{KAF}{KAF}{FARSI_YEH}"


def test_a_file_can_add_rules_to_a_plugin(tmp_path):
    language = stored(from_file(tmp_path, 'code = "kk"\n[replace]\n"ё" = "е"'))
    assert language.words("ёлка 5-ші єылым").forms == ["елка", "5", "-ші", "ғылым"]
    assert not language.generic


def test_a_file_can_name_a_language_that_has_no_code(tmp_path):
    language = stored(from_file(tmp_path, 'code = "qaa"\nname = "Valley speech"\nscript = "thaa"'))
    assert (language.code, language.name, language.scripts[0].direction) == ("qaa", "Valley speech", "rtl")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('code = "ro"\n[replace]\nş = "s"', "not TOML.*line 3"),
        ('name = "Romanian"', "code: Field required"),
        ('code = "xx"', "not an ISO 639 code"),
        ('code = "../ro"', "not a language code"),
        ('code = "ro"\nscript = "Latin"', 'Did you mean "Latn"'),
        ('code = "ro"\n[replaces]', "replaces"),
        ('code = "ro"\n[replace]\n"a b" = "c"', "inside a word"),
        ('code = "ro"\n[replace]\n"" = "c"', "at least 1"),
        ('code = "ro"\n[replace]\n"a" = "b"\n"b" = "c"', 'another rule replaces "b"'),
        ('code = "ro"\n[replace_final]\n"a" = "aa"', 'another rule replaces "a"'),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, content, message):
    with pytest.raises(DataError, match=f"rules.toml: .*{message}"):
        from_file(tmp_path, content)


@pytest.mark.parametrize("table", [{"a": "aaaa"}, {"a": "b" * 1000}, {chr(0x4E00 + n): "a" for n in range(3000)}])
def test_a_stored_spec_cannot_multiply_a_text(table):
    with pytest.raises(ValidationError):
        LanguageSpec(code="ro", version=2, base="und", rules={"replace": table})


@pytest.mark.parametrize(("code", "version", "message"), [("am", 1, "needs the plugin"), ("ug", 9, "version 9")])
def test_a_model_is_refused_rather_than_read_with_other_rules(code, version, message):
    with pytest.raises(DataError, match=message):
        LANGUAGES.restore(LanguageSpec(code=code, version=version))


@pytest.mark.parametrize("code", ["ckb", "ur"])
def test_the_default_rules_keep_the_contract(code):
    contract = LanguageContract()
    contract.code = code
    contract.test_normalising_twice_changes_nothing()
    contract.test_words_map_back_to_the_text_in_order()


def test_an_unseen_letter_is_warned_of_once_and_without_its_word(caplog):
    letters = UnseenLetters(seen_letters(["Şule", f"{KEHEH}ورد", "拉萨"]))
    with caplog.at_level(logging.WARNING):
        letters.check(["şX", "2018", "Москва", "北京", "?"])
        assert not caplog.records
        for _ in range(2):
            letters.check([f"{KAF}ورد"])
        UnseenLetters("").check([KAF])
    assert len(caplog.records) == 1
    assert "U+0643 ARABIC LETTER KAF" in caplog.text and "ورد" not in caplog.text
