"""The rows that a grid stands for: one system on one corpus each."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from lowres_ner.benchmarking.grid import Grid, NamedCell, Published
from lowres_ner.errors import UsageError, unknown
from lowres_ner.plugin import registry
from lowres_ner.plugin.recipes import member_recipes, resolve_recipe
from lowres_ner.recipe import flatten


@dataclass(frozen=True)
class Row:
    """One system on one corpus. `arguments` are those of `run`, but for the seed and the folder."""

    name: str
    arguments: dict[str, Any]
    seeds: list[int]
    runs: list[str]
    published: Published | None = None
    sweep: tuple[str, str, Any] | None = None
    """If one setting is swept: the series' name, the setting, and its value here."""

    @property
    def corpus(self) -> str:
        return f"{self.arguments['data'] or 'starter'} ({self.arguments['lang']})"


def rows(grid: Grid, base: Path) -> list[Row]:
    """The product of the encoders and recipes, then the named cells."""
    cells = []
    if grid.encoders or grid.recipes or not grid.cells:
        for encoder, recipe in product(grid.encoders or [""], grid.recipes or ["default"]):
            own = encoder if "encoder" in _inputs(_file(recipe, base, registry.recipes), grid.settings) else ""
            cells.append(NamedCell(name=f"{own} {recipe}".strip(), encoder=own or None, recipe=recipe))
    if grid.encoders and not any(cell.encoder for cell in cells):
        raise UsageError("none of these recipes uses an encoder. Leave the encoders out, or add a recipe that does.")
    found: dict[tuple[str, str], Row] = {}
    for cell in [*cells, *grid.cells]:
        for row in _expand(cell, grid, base):
            if found.setdefault((row.corpus, row.name), row) != row:
                raise UsageError(f'two rows on {row.corpus} are called "{row.name}". Rename one.')
    if grid.text and not any(row.arguments["text"] for row in found.values()):
        raise UsageError("none of these recipes uses unlabelled text. Leave it out, or add a recipe that does.")
    names = {row.name for row in found.values()}
    if grid.reference is not None and grid.reference not in names:
        raise unknown("reference row", grid.reference, names)
    return list(found.values())


def _expand(cell: NamedCell, grid: Grid, base: Path) -> Iterator[Row]:
    def given(key: str) -> Any:
        return getattr(cell if key in cell.model_fields_set else grid, key)

    sweep = flatten(given("sweep"))
    for key, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise UsageError(f"the sweep of {key} is {values!r}. Give a list of values.")
    if sweep and (cell.runs or cell.published):
        raise UsageError(f'"{cell.name}" is swept, so it is several rows and cannot have runs or published.')
    langs = [_file(lang, base, registry.languages) if lang.endswith(".toml") else lang for lang in given("lang")]
    for (lang, data), values in product(_corpora(langs, given("data")), product(*sweep.values())):
        point = dict(zip(sweep, values, strict=True))
        arguments: dict[str, Any] = {
            "lang": lang,
            "data": data and _file(data, base, registry.datasets),
            "encoder": cell.encoder and _file(cell.encoder, base, registry.encoders),
            "recipe": _file(cell.recipe, base, registry.recipes),
            "settings": flatten(grid.settings) | flatten(cell.settings) | point,
            "text": [_file(text, base) for text in given("text")],
            "schema": given("label_schema") and _file(given("label_schema"), base, registry.schemas),
        }
        # The text at the top of a grid is for the rows that can learn from it.
        if "text" not in cell.model_fields_set and "text" not in _inputs(arguments["recipe"], arguments["settings"]):
            arguments["text"] = []
        yield Row(
            ", ".join([cell.name, *(f"{key}={value}" for key, value in point.items())]),
            arguments,
            list(dict.fromkeys(given("seeds"))),
            [_file(run, base) for run in cell.runs],
            cell.published,
            (cell.name, *next(iter(point.items()))) if len(point) == 1 else None,
        )


def _inputs(recipe: str, settings: Mapping[str, Any]) -> set[str]:
    """What a recipe's method learns from. Its other members may use text too, but get their encoder from it."""
    resolved = resolve_recipe(recipe, settings)
    members = {name for member in member_recipes(resolved) for name in registry.methods[member.method].uses}
    return {*registry.methods[resolved.method].uses, *(members - {"encoder"})}


def _corpora(langs: list[str], data: list[str]) -> list[tuple[str, str | None]]:
    """A corpus is in one language, so the two lists pair up and do not multiply."""
    langs = [lang if Path(lang).is_file() else registry.languages.find(lang).code for lang in langs]
    if not data and langs:
        return [(lang, None) for lang in langs]
    if not langs and data and all(name in registry.datasets for name in data):
        langs = [registry.datasets[name].language for name in data]
    if not data or len(langs) not in (1, len(data)):
        raise UsageError("give one language (lang) for all the data, or one for each, in the same order.")
    return list(zip(langs * (len(data) // len(langs)), data, strict=True))


def _file(name: str, base: Path, known: Mapping[str, Any] | None = None) -> str:
    """A known name stays a name, as does one that is no path, such as a Hub id."""
    if known is not None and name in known:
        return name
    path = base / Path(os.path.expandvars(name)).expanduser()
    if known is not None and not path.exists():
        return name
    return f"./{path}" if known is not None and str(path) in known else str(path)
