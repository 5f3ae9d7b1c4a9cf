import pytest

from lowres_ner import find_schema
from lowres_ner.errors import DataError
from lowres_ner.plugin import EntityType, Lexicon, PhraseMatcher, registry


def found(lines, code, text):
    language = registry.languages.find(code)
    words = language.words(text)
    matches = PhraseMatcher(Lexicon.parse(lines), language).find(words.forms)
    return [(text[words.starts[start] : words.ends[stop - 1]], *sorted(types)) for start, stop, types in matches]


def test_a_list_as_a_spreadsheet_saves_it_has_its_types(tmp_path):
    path = tmp_path / "names.tsv"
    path.write_bytes("\ufeffDolma\r\n\r\n# A note\r\n#7\t\r\nLhasa\tloc\r\n[A, B]\r\n Red Hill \r\n".encode())
    lexicon = Lexicon.read(path)
    assert lexicon.lines() == ["Dolma\tNAME", "#7\tNAME", "Lhasa\tLOC", "Red Hill\tA", "Red Hill\tB"]
    assert Lexicon.parse(lexicon.lines()).lines() == lexicon.lines()


def test_a_table_or_a_missing_file_is_refused_by_name(tmp_path):
    with pytest.raises(DataError, match=r"names\.tsv:2: this line has 3 columns"):
        Lexicon.parse(["Dolma", "a\tb\tc"], "names.tsv")
    with pytest.raises(DataError, match='"Tsering", which is not a type'):
        Lexicon.parse(["Lhasa\tPlace", "Dolma\tTsering"])
    with pytest.raises(DataError, match="no such file"):
        Lexicon.read(tmp_path / "absent.txt")


@pytest.mark.parametrize(
    ("phrase", "code", "text", "match"),
    [
        ("ئامىنە", "ug", "پۇلنى ئامىنىگە بەردى", "ئامىنىگە"),
        ("Zongtay Qongraq", "ug", "بۇ زوڭتاي·قوڭراقنىڭ ئۆيى", "زوڭتاي·قوڭراقنىڭ"),
        ("Қара Бұлақ", "kk", "Ол ҚАРА\nБҰЛАҚТАН келді", "ҚАРА\nБҰЛАҚТАН"),
        ("ཚེ་རིང་", "bo", "ཚེ་རིང་གི་ལམ་རིང་།", "ཚེ་རིང"),
    ],
)
def test_a_phrase_is_found_with_suffixes_in_any_script_and_letter_case(phrase, code, text, match):
    assert found([phrase], code, text) == [(match, "NAME")]


def test_a_part_of_a_word_or_of_a_phrase_is_no_match():
    assert found(["Ann", "Red Hill"], "und", "Annual red wine on the hill") == []


def test_overlapping_phrases_all_become_features():
    matcher = PhraseMatcher(Lexicon.parse(["Dolma\tGIVEN", "Dolma Fund\tORG"]), registry.languages.find("und"))
    assert matcher.tags(["The", "Dolma", "Fund"]) == [set(), {"B-GIVEN", "B-ORG"}, {"I-ORG"}]


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("VICTIM", "person"),
        ("other_person", "person"),
        ("FirstName", "person"),
        ("NAME", "person"),
        ("PLACE_NAME", "place"),
        ("VICTIM_PHONE", "private"),
        ("NON_HUMAN", None),
        ("PERCENT", None),
        ("ORG_NAME", None),
    ],
)
def test_a_type_s_name_says_whether_it_is_private(name, meaning):
    kind = EntityType.named(name)
    assert [flag for flag in ("person", "place", "private") if getattr(kind, flag)] == ([meaning] if meaning else [])


def test_a_schema_file_outranks_what_a_type_s_name_suggests(tmp_path):
    path = tmp_path / "types.toml"
    path.write_text("[types.VICTIM]\n[types.JUDGE]\nperson = false\n[types.ILLNESS]\nprivate = true\n")
    assert [(kind.person, kind.private) for kind in find_schema(path).types] == [
        (True, None),
        (False, False),
        (False, True),
    ]
    path.write_text('[types.ILLNESS]\nprivate = "yes"\n')
    with pytest.raises(DataError, match='"private" of the type "ILLNESS" must be true or false'):
        find_schema(path)
