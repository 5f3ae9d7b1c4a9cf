"""Resolving a preset or a TOML file, with the user's settings on top, to a recipe."""

import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lowres_ner.errors import DataError, UsageError, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin import registry
from lowres_ner.plugin.input_file import read_text
from lowres_ner.recipe import Recipe, flatten, nest

_RENAMED = {"distill.ensemble": "ensemble.members"}


def parse_setting(setting: str) -> tuple[str, Any]:
    """Read KEY=VALUE. The value is TOML, or else a bare string."""
    key, equals, value = setting.partition("=")
    if not equals:
        raise UsageError(f'--set takes KEY=VALUE, such as train.epochs=3, but got "{setting}".')
    try:
        return key.strip(), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip(), value.strip()


def parse_settings(given: Iterable[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for key, value in map(parse_setting, given):
        if settings.setdefault(key, value) != value:
            raise UsageError(f"--set gives {key} two values. Keep one.")
    return settings


def resolve_recipe(
    source: StrPath | Recipe = "default", settings: Mapping[str, Any] | None = None, **given: object
) -> Recipe:
    """A preset or a TOML file, with `settings` on top, and above those the `given` keys that are not None."""
    named = {key: value for key, value in given.items() if value is not None}
    flat = current_keys(flatten(_read(source))) | current_keys(flatten(settings or {})) | named
    flat = {key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in flat.items()}
    method = registry.methods.find(str(flat.get("method", Recipe().method)))
    known = flatten(Recipe(options=method.default_options).model_dump())
    if strange := [key for key in flat if key not in known]:
        raise unknown("recipe key", strange[0], known)
    nested = nest(known | flat | {"method": method.name})
    with _naming_the_key(known, "options"):
        nested["options"] = method.options_model.model_validate(nested.get("options", {}), strict=True).model_dump()
    with _naming_the_key(known):
        recipe = Recipe.model_validate(nested)
    if recipe.vocab.init != "auto":
        registry.initialisers.find(recipe.vocab.init)
    for member in recipe.ensemble.members:
        registry.recipes.find(member.partition(":")[0])
    if recipe.vocab.mode != "words" and (recipe.vocab.word_list or recipe.vocab.fraction < 1):
        raise UsageError("vocab.word_list and vocab.fraction need vocab.mode=words, as in --recipe paper.")
    return recipe


def member_recipes(recipe: Recipe) -> list[Recipe]:
    """The recipe of each of the ensemble's other members. One that needs an encoder and names none shares it."""
    found = []
    for number, member in enumerate(recipe.ensemble.members, 1):
        preset, _, encoder = member.partition(":")
        own = resolve_recipe(preset, {"ensemble.members": ()}, seed=(recipe.seed + number) % 2**32)
        if "encoder" in registry.methods[own.method].uses:
            own = own.updated({"encoder": encoder or own.encoder or recipe.encoder})
        elif encoder:
            raise UsageError(f'the member "{preset}" takes no encoder. Leave out ":{encoder}".')
        found.append(own)
    return found


def current_keys(flat: Mapping[str, Any]) -> dict[str, Any]:
    """Dotted settings, with the keys that runs of format 1 stored under another name renamed."""
    return {_RENAMED.get(key, key): value for key, value in flat.items()}


@contextmanager
def _naming_the_key(known: Mapping[str, Any], *section: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        path = [*section, *map(str, first["loc"])]
        key = next((key for depth in (2, 1) if (key := ".".join(path[:depth])) in known), path[0])
        raise UsageError(f"the recipe's {key} is {first['input']!r}. {first['msg']}.") from error


def _read(source: StrPath | Recipe) -> Mapping[str, Any]:
    if isinstance(source, Recipe):
        return source.model_dump()
    path = Path(source)
    if str(source) in registry.recipes or not (path.suffix or path.is_file()):
        return registry.recipes.find(str(source)).settings
    try:
        return tomllib.loads(read_text(path))
    except (OSError, ValueError, DataError) as error:
        raise UsageError(f"{path}: this recipe cannot be read as TOML ({error}).") from error
