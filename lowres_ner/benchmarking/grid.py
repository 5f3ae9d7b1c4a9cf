"""A grid as users write it."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from lowres_ner.errors import DataError, UsageError, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin.input_file import read_text

T = TypeVar("T")
Many = Annotated[list[T], BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])]
Name = Annotated[str, BeforeValidator(lambda value: os.fspath(value) if isinstance(value, Path) else value)]
Percent = Annotated[float, Field(ge=0, le=100)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Published(_Table):
    """Someone else's figures, in percent as papers print them."""

    f1: Percent
    precision: Percent | None = None
    recall: Percent | None = None
    source: str


class _Shared(_Table):
    """What a cell takes from the top of the file, unless it has its own."""

    lang: Many[str] = []
    data: Many[Name] = []
    seeds: Many[Annotated[int, Field(ge=0, lt=2**32)]] = Field(default=[0], min_length=1)
    text: Many[Name] = []
    label_schema: Name | None = Field(default=None, alias="schema")
    settings: dict[str, Any] = {}
    sweep: dict[str, Any] = {}


class NamedCell(_Shared):
    name: str
    encoder: Name | None = None
    recipe: Name = "default"
    runs: Many[Name] = []
    published: Published | None = None


class Grid(_Shared):
    title: str = "Benchmark"
    note: str = ""
    reference: str | None = None
    encoders: Many[Name] = []
    recipes: Many[Name] = []
    cells: list[NamedCell] = []


def read_grid(source: StrPath | Mapping[str, Any]) -> tuple[Grid, Path]:
    """The grid, and the folder that its paths start from."""
    if isinstance(source, Mapping):
        content, where, base = source, "", Path()
    else:
        where, base = f"{source}: ", Path(source).parent
        try:
            content = tomllib.loads(read_text(Path(source)))
        except (DataError, OSError, ValueError) as error:
            raise UsageError(f"{where}this grid cannot be read as TOML ({error}).") from error
    try:
        return Grid.model_validate(content), base
    except ValidationError as error:
        first = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        place = first["loc"]
        if place[0] == "cells" and len(place) > 2:
            where, place = f"{where}cell {int(place[1]) + 1}: ", place[2:]
        if first["type"] == "extra_forbidden":
            table = (Grid, Grid, Published, NamedCell, Published)[len(first["loc"])]
            keys = [field.alias or name for name, field in table.model_fields.items()]
            raise UsageError(where + str(unknown("key", str(place[-1]), keys))) from error
        raise UsageError(f"{where}{'.'.join(map(str, place))}: {first['msg']}.") from error
