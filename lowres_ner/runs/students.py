"""The run that distils a teacher into a student."""

from collections.abc import Mapping
from typing import Any

from lowres_ner.errors import UsageError
from lowres_ner.files import read_json
from lowres_ner.plugin import registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import Recipe, flatten, is_within
from lowres_ner.runs.request import Request
from lowres_ner.tagging.encoder_folder import WEIGHTS_FILE
from lowres_ner.tagging.loading import Model, load, model_name, own_model
from lowres_ner.tagging.manifest import checked_manifest

PRESET = "student"
# A student that is an encoder has a quarter of its teacher's layers, unless the user says how many.
SHRINK = 4


def student_request(
    model: Model, lang: str | None, settings: Mapping[str, Any], seed: int | None, **data: Any
) -> Request:
    folder = own_model(model)
    name = str(folder.absolute()) if folder else model_name(model)
    teacher = checked_manifest(folder) if folder else load(model, lang).manifest
    # The teacher's seed splits one file as it was split for the teacher, who must not have seen the test part.
    seed = teacher.recipe.get("seed") if seed is None else seed
    request: dict[str, Any] = {"lang": teacher.restore_language(), "seed": seed, **data}
    if not _asks_for_an_encoder(settings):
        return Request(recipe=PRESET, settings={"distill.teacher": name, **settings}, **request)
    layers = {}
    if folder and WEIGHTS_FILE not in teacher.files:
        raise UsageError(f"{folder} has no encoder to take layers from. Leave out the encoder's settings.")
    if folder:
        config = read_json(folder / "config.json")
        layers = {"model.layers": max(1, (config.get("num_hidden_layers") or config["n_layers"]) // SHRINK)}
    settings = {"distill.teacher": name, "vocab.mode": "none", **layers, **settings}
    return Request(encoder=name, recipe=Recipe(), settings=settings, **request)


def _asks_for_an_encoder(settings: Mapping[str, Any]) -> bool:
    """Whether a key is set that the encoder's method reads, and the usual student's does not."""
    usual, encoder = (registry.methods[recipe.method].sections for recipe in (resolve_recipe(PRESET), Recipe()))
    return any(is_within(key, encoder) and not is_within(key, usual) for key in flatten(settings))
