import re
import runpy
import shlex
from pathlib import Path

import pytest

from lowres_ner.plugin import Language, Script, registry
from lowres_ner.plugin.scaffold import made_up_sentence
from lowres_ner.testing import LanguageContract
from lowres_ner.text import SCRIPT_CODES, Rule, alphabet

ROOT = Path(__file__).parents[2]
TRAINING = "test_samples_survive_a_tiny_training_run"
QUICK = [name for name in vars(LanguageContract) if name.startswith("test_") and name != TRAINING]


def passed_contract(folder):
    contract = runpy.run_path(str(folder / "tests/test_contract.py"))["TestContract"]()
    for name in QUICK:
        getattr(contract, name)()
    return contract


def sources(folder):
    paths = ("pyproject.toml", "README.md", "lowres_ner_am/__init__.py", "tests/test_contract.py")
    return {path: (folder / path).read_text(encoding="utf-8") for path in paths}


def test_the_tutorial_builds_the_example_package_which_passes_the_contract(cli, install, tmp_path, monkeypatch):
    page = (ROOT / "docs/new-language.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert cli(*shlex.split(re.search("^lowres-ner (new-language .*)", page, re.M)[1])).exit_code == 0
    folder = tmp_path / "lowres-ner-am"
    module = re.search("```python\n(.*?)```", page, re.S)[1]
    (folder / "lowres_ner_am/__init__.py").write_text(module, encoding="utf-8")
    assert sources(folder) == sources(ROOT / "plugins/lowres-ner-am")
    install(folder)
    getattr(passed_contract(folder), TRAINING)(tmp_path)
    typed, shown = re.search('echo "(.*)" . lowres-ner normalize --lang am +# (.*)', page).groups()
    assert cli("normalize", "--lang", "am", input=typed).stdout == shown


@pytest.mark.parametrize(("script", "direction"), [("thaa", "rtl"), ("Hans", "ltr"), ("Latn", "ltr")])
def test_a_new_package_passes_the_contract_as_it_is(cli, install, tmp_path, script, direction):
    name = 'N\'Ko "new" \\ $code'
    assert cli("new-language", "qaa-x1", "--name", name, "--script", script, "--out", tmp_path / "p").exit_code == 0
    install(tmp_path / "p")
    language = passed_contract(tmp_path / "p").language
    assert (language.name, language.scripts[0].direction) == (name, direction)


def test_each_script_that_is_given_is_used(cli, install, tmp_path):
    scripts = (f"--script={code}" for code in ("Cyrl", "Arab", "Mymr", "cyrl"))
    assert cli("new-language", "ky", "--name", "Kyrgyz", *scripts, "--out", tmp_path / "p").exit_code == 0
    install(tmp_path / "p")
    found = [
        (script.code, script.direction, script.spaced) for script in passed_contract(tmp_path / "p").language.scripts
    ]
    assert found == [("Cyrl", "ltr", True), ("Arab", "rtl", True), ("Mymr", "ltr", False)]


def test_every_script_gets_a_made_up_sentence_of_its_own():
    detect = registry.languages["und"].detect_script
    assert [detect(made_up_sentence(code)) for code in SCRIPT_CODES] == list(SCRIPT_CODES)


@pytest.mark.parametrize(
    ("code", "name", "script", "message"),
    [
        ("../x", "X", "Ethi", "not a language code"),
        ("am", " ", "Ethi", "--name"),
        ("am", "X", "Geez", "Ethi"),
    ],
)
def test_a_bad_argument_writes_nothing(cli, tmp_path, code, name, script, message):
    result = cli("new-language", code, "--name", name, "--script", script, "--out", tmp_path / "p")
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_a_folder_with_files_is_left_alone(cli, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert cli("new-language", "am", "--name", "Amharic", "--script", "Ethi", "--out", tmp_path).exit_code == 2
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("fault", "plain", "test"),
    [
        ({"rules": [Rule("a", "aa")]}, "", "test_normalising_twice_changes_nothing"),
        ({"rules": [Rule("q", "")]}, "", "test_no_letter_is_lost"),
        ({"word": "[a-z]+"}, "", "test_no_letter_is_lost"),
        ({"word": ".+"}, "", "test_words_map_back_to_the_text_in_order"),
        ({"rules": []}, "", "test_direction_marks_change_no_word"),
        ({"rules": [Rule("a", "b")]}, "ab", "test_plain_characters_need_no_rule"),
        ({"schemas": ["missing"]}, "", "test_the_things_that_it_names_exist"),
        (
            {"normalization_version": 2, "earlier_versions": {1: {"word": "[b-z]+"}}},
            "",
            "test_earlier_versions_still_read_text",
        ),
    ],
)
def test_the_contract_catches_a_faulty_language(fault, plain, test):
    class Faulty(LanguageContract):
        language = Language("xx", "X", [Script("Latn", alphabet("Latn"), plain=plain)], samples=["a cat"], **fault)

    with pytest.raises(AssertionError):
        getattr(Faulty(), test)()


@pytest.mark.parametrize(("name", "code"), [("Cyrillic", "Cyrl"), ("latin", "Latn"), ("Arabic", "Arab")])
def test_a_script_given_by_name_is_answered_with_its_code(cli, tmp_path, name, code):
    result = cli("new-language", "ky", "--name", "Kyrgyz", "--script", name, "--out", tmp_path / "p")
    assert result.exit_code == 2 and f'Did you mean "{code}"' in result.stderr
