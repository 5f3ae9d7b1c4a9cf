import pytest

from lowres_ner.plugin import registry

HEAD = "from lowres_ner.plugin import Language, Script, hookimpl\n"


@pytest.fixture
def plugin(tmp_path, install):
    def write(source):
        (tmp_path / "pyproject.toml").write_text(
            '[project]\nname = "stranger"\n[project.entry-points.lowres_ner]\nstranger = "stranger"\n'
        )
        (tmp_path / "stranger.py").write_text(HEAD + source)
        install(tmp_path)

    return write


def claiming(code):
    return f"@hookimpl\ndef lowres_ner_languages(): return [Language({code!r}, 'X', [Script('Latn')])]"


def test_a_strangers_language_is_listed_and_used_like_a_built_in(plugin, cli):
    plugin(claiming("xx"))
    listing = cli("plugins")
    assert listing.exit_code == 0
    assert {("xx", "stranger"), ("ug", "lowres_ner_ug")} <= {tuple(x.split()) for x in listing.stdout.splitlines()}
    assert cli("normalize", "--lang", "xx", input="a\u200f٣").stdout == "a3"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import a_missing_module", "a_missing_module"),
        ("def broken(:", "SyntaxError"),
        ("@hookimpl\ndef lowres_ner_langauges(): return []", "lowres_ner_langauges"),
        ("@hookimpl\ndef lowres_ner_languages(): raise ValueError('no table')", "no table"),
        ("@hookimpl\ndef lowres_ner_languages(): return ['xx']", "must return Language"),
    ],
)
def test_a_broken_plugin_is_named_and_takes_no_other_down(plugin, cli, source, reason):
    plugin(source)
    result = cli("normalize", "--lang", "ug", input="كىــتاب")
    assert (result.exit_code, result.stdout) == (0, "كىتاب")
    listing = cli("plugins")
    assert listing.exit_code == 1
    assert "stranger" in listing.stdout
    assert reason in registry.broken["stranger"]


def test_two_plugins_that_claim_one_code_are_an_error_for_that_code_only(plugin, cli):
    plugin(claiming("ug"))
    result = cli("normalize", "--lang", "ug", input="a")
    assert result.exit_code == 1
    assert '"lowres_ner_ug" and "stranger"' in result.stderr
    assert cli("normalize", "--lang", "kk", input="a").exit_code == 0
    assert "claimed twice" in cli("plugins").stdout
