"""Choosing the schema for a corpus."""

import tomllib
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from lowres_ner.errors import DataError
from lowres_ner.files import StrPath
from lowres_ner.plugin import EntityType, Language, Schema, Splits, quote, read_text, registry


class _TypeTable(BaseModel, extra="forbid", strict=True):
    """One [types.NAME] table of a schema file."""

    name: str = Field(min_length=1)
    title: str = ""
    description: str = ""
    colour: str = Field("", pattern="^#[0-9a-fA-F]{6}$")
    person: bool = False
    place: bool = False
    private: bool | None = None

    def entity_type(self) -> EntityType:
        """A table that says nothing about what its type names goes by the type's name."""
        given = self.model_dump(exclude_unset=True)
        if not (self.person or self.place or self.private is not None):
            given = asdict(EntityType.named(self.name)) | given
        if self.model_fields_set & {"person", "place"} and not any(map(given.get, ("person", "place", "private"))):
            given["private"] = False
        return EntityType(**given)


class _SchemaFile(BaseModel, extra="forbid", strict=True):
    name: str
    types: list[_TypeTable] = Field(min_length=1)


def resolve_schema(name_or_toml: StrPath | None, splits: Splits, language: Language | None) -> Schema:
    """The schema asked for, or the data set's, or one that fits the data's types."""
    documents = [document for part in (splits.train, splits.valid, splits.test) for document in part]
    places = {span.label: document.source for document in reversed(documents) for span in document.entities}
    if not (chosen := name_or_toml or splits.schema):
        return schema_for(places, language)
    schema = find_schema(chosen)
    if strangers := sorted(places.keys() - set(schema.labels)):
        raise DataError(
            f'the type {quote(strangers[0])} is not in "{schema.name}" ({", ".join(schema.labels)}). '
            "Correct the label, or leave out --schema to take the types from the data.",
            places[strangers[0]],
        )
    return schema


def schema_for(labels: Collection[str], language: Language | None) -> Schema:
    """The language's smallest schema with all these types, or else one made of them."""
    own = [registry.schemas.find(name) for name in language.schemas] if language else []
    if labels and (fitting := [schema for schema in own if set(labels) <= set(schema.labels)]):
        return min(fitting, key=lambda schema: len(schema.types))
    # A type that the language knows keeps its meaning, above all whether it names a person.
    known = {entity_type.name: entity_type for schema in own for entity_type in schema.types}
    return Schema("data", [known.get(name) or EntityType.named(name) for name in sorted(labels)])


def find_schema(name_or_toml: StrPath) -> Schema:
    """A registered schema, or a TOML file with a [types.NAME] table for each type."""
    path = Path(name_or_toml)
    if str(name_or_toml) in registry.schemas or not (path.suffix == ".toml" or path.is_file()):
        return registry.schemas.find(str(name_or_toml))
    try:
        table = tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise DataError(f"this is not valid TOML ({error}). Correct it.", path) from error
    if isinstance(types := table.get("types"), dict) and all(isinstance(fields, dict) for fields in types.values()):
        table["types"] = [{"name": name, **fields} for name, fields in types.items()]
    try:
        written = _SchemaFile.model_validate({"name": path.stem, **table})
    except ValidationError as error:
        raise DataError(_explain(error, table), path) from error
    schema = Schema(written.name, [fields.entity_type() for fields in written.types])
    if len(set(schema.labels)) < len(schema.labels):
        raise DataError("two types have one name. Remove one.", path)
    return schema


def _explain(error: ValidationError, table: dict[str, Any]) -> str:
    fault = error.errors()[0]
    match fault["loc"]:
        case ("types", int(index), str(key)) if key != "name":
            where, keys = f"{quote(key)} of the type {quote(table['types'][index]['name'])}", _TypeTable.model_fields
        case (str(key),) if key != "types":
            where, keys = quote(key), _SchemaFile.model_fields
        case _:
            return "a schema needs a table for each type, such as [types.PER]."
    if fault["type"] == "extra_forbidden":
        return f"{where} is not a known key. Known: {', '.join(keys)}."
    if key == "colour":
        return f'{where} is {quote(str(fault["input"]))}. Write it like "#ffb3b3".'
    return f"{where} must be {'true or false' if fault['type'] == 'bool_type' else 'text'}."


def known_types(language: Language | None) -> Schema:
    """The types of the language's schemas or, with no language, of all: for their readable names."""
    names = language.schemas if language and not language.generic else list(registry.schemas)
    types = [entity_type for name in names for entity_type in registry.schemas.find(name).types]
    first = {entity_type.name: entity_type for entity_type in reversed(types)}
    return Schema("known", [first[name] for name in dict.fromkeys(known.name for known in types)])
