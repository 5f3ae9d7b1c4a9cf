import pytest

from lowres_ner.errors import UsageError
from lowres_ner.plugin import registry
from lowres_ner.plugin.recipes import parse_setting, resolve_recipe


@pytest.mark.parametrize("name", list(registry.recipes))
def test_a_recipe_written_out_reads_back_the_same(name, tmp_path):
    recipe = resolve_recipe(name, {"seed": 3})
    (tmp_path / "recipe.toml").write_text("\N{BYTE ORDER MARK}" + recipe.to_toml(), encoding="utf-8")
    assert resolve_recipe(tmp_path / "recipe.toml") == recipe


def test_a_key_that_format_1_stored_under_another_name_is_read(tmp_path):
    (tmp_path / "recipe.toml").write_text('[distill]\nensemble = ["crf"]\n')
    assert resolve_recipe(tmp_path / "recipe.toml").ensemble.members == ("crf",)


def test_settings_go_on_top_of_the_preset():
    recipe = resolve_recipe("paper", dict(map(parse_setting, ["train.rate=2e-5", "vocab.init=mean"])))
    assert (recipe.train.rate, recipe.vocab.init, recipe.train.epochs) == (2e-5, "mean", 20)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("train.epoch=3", 'Did you mean "train.epochs"'),
        ("train.epochs=-1", "train.epochs is -1"),
        ("train.rate=fast", "train.rate is 'fast'"),
        ("train.rate=nan", "train.rate is nan"),
        ("options.l1=1", "unknown recipe key"),
        ("vocab.init=randon", 'Did you mean "random"'),
        ("vocab.fraction=0.5", "need vocab.mode=words"),
        ('ensemble.members=["cfr"]', 'Did you mean "crf"'),
        ("train.epochs", "KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_refused_by_name(setting, message):
    with pytest.raises(UsageError, match=message):
        resolve_recipe("default", dict([parse_setting(setting)]))
