"""A release that adds recipe keys keeps the finished cells and the unfinished runs of earlier ones."""

import pytest

from lowres_ner import recipe
from lowres_ner.benchmarking import naming
from lowres_ner.errors import UsageError
from lowres_ner.plugin import registry
from lowres_ner.runs import folder as run_folder


class LaterTraining(recipe.TrainSettings):
    later: float = 0.5


class LaterRecipe(recipe.Recipe):
    train: LaterTraining = LaterTraining()
    later: tuple[str, ...] = ()
    section: LaterTraining = LaterTraining()


def add_keys(monkeypatch):
    for module in (recipe, run_folder, naming):
        monkeypatch.setattr(module, "Recipe", LaterRecipe)
    # A preset may turn a new key off, to stay what it was.
    monkeypatch.setitem(registry.recipes["crf"].settings, "train", {"later": 0})


@pytest.mark.parametrize("preset", ["default", "crf"])
def test_a_new_key_enters_a_cells_name_only_when_it_is_set(preset, monkeypatch):
    def deciding(**settings):
        return naming.deciding_settings(recipe.resolve_recipe(preset, settings), preset)

    before = deciding()
    add_keys(monkeypatch)
    assert deciding() == before
    assert deciding(train={"later": 0.9})["train"]["later"] == 0.9
    assert deciding(section={"later": 0.9})["section"] == {"later": 0.9}


@pytest.mark.parametrize("preset", ["default", "crf"])
def test_a_new_key_stops_an_unfinished_run_only_when_it_is_set(preset, tmp_path, monkeypatch):
    def work(**settings):
        identity = recipe.flatten(recipe.resolve_recipe(preset, settings).model_dump())
        return run_folder.working_on(tmp_path, identity, force=False)

    with pytest.raises(KeyboardInterrupt), work() as folder:
        (folder / "progress").touch()
        raise KeyboardInterrupt
    add_keys(monkeypatch)
    with pytest.raises(UsageError, match=r"differs in: train\.later\."), work(train={"later": 0.9}):
        pass
    with work() as folder:
        assert (folder / "progress").exists()
