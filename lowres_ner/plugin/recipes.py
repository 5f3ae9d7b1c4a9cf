"""Resolving a preset or a TOML file, with the user's settings on top, to a recipe."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lowres_ner.errors import UsageError, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin import registry
from lowres_ner.recipe import Recipe, flatten


def parse_setting(setting: str) -> tuple[str, Any]:
    """Read KEY=VALUE. The value is TOML, or else a bare string."""
    key, equals, value = setting.partition("=")
    if not equals:
        raise UsageError(f'--set takes KEY=VALUE, such as train.epochs=3, but got "{setting}".')
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value.strip()


def resolve_recipe(
    source: StrPath | Recipe = "default", settings: Mapping[str, Any] | None = None, **given: object
) -> Recipe:
    """A preset or a TOML file, with `settings` on top, and above those the `given` keys that are not None."""
    flat = flatten(_read(source)) | flatten(settings or {}) | {k: v for k, v in given.items() if v is not None}
    flat = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in flat.items()}
    method = registry.methods.find(str(flat.get("method", "transformer")))
    known = flatten(Recipe(options=dict(method.options)).model_dump())
    nested: dict[str, Any] = {}
    for key, value in (known | flat).items():
        if key not in known:
            raise unknown("recipe key", key, known)
        section, _, name = key.rpartition(".")
        if section == "options" and type(value) not in _accepted(known[key]):
            raise UsageError(f"the recipe's {key} is {value!r}. Give a value like its default, {known[key]!r}.")
        (nested.setdefault(section, {}) if section else nested)[name] = value
    try:
        recipe = Recipe.model_validate(nested)
    except ValidationError as error:
        first = error.errors()[0]
        key = next(key for depth in (2, 1) if (key := ".".join(map(str, first["loc"][:depth]))) in known)
        raise UsageError(f"the recipe's {key} is {first['input']!r}. {first['msg']}.") from error
    if recipe.vocab.init != "auto":
        registry.initialisers.find(recipe.vocab.init)
    for member in recipe.distill.ensemble:
        if (
            registry.methods.find(member).name == "transformer"
            or recipe.distill.teacher
            or method.name != "transformer"
        ):
            raise UsageError('distill.ensemble takes baselines, such as ["crf"], for an encoder that has no teacher.')
    if recipe.vocab.mode != "words" and (recipe.vocab.word_list or recipe.vocab.fraction < 1):
        raise UsageError("vocab.word_list and vocab.fraction need vocab.mode=words, as in --recipe paper.")
    return recipe


def _accepted(default: object) -> tuple[type, ...]:
    return (float, int) if isinstance(default, float) else (type(default),)


def _read(source: StrPath | Recipe) -> Mapping[str, Any]:
    if isinstance(source, Recipe):
        return source.model_dump()
    path = Path(source)
    if str(source) in registry.recipes or not (path.suffix or path.is_file()):
        return registry.recipes.find(str(source)).settings
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: this recipe cannot be read as UTF-8 TOML ({error}).") from error
