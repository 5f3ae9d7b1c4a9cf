"""Choosing the schema for a corpus."""

import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.files import StrPath
from lowres_ner.plugin import EntityType, InputFile, Language, Schema, Splits, quote, registry

_PEOPLE = ("PER", "PERS", "PERSON")
_PLACES = ("LOC", "LOCATION", "GPE")
_KEYS = {"name": str, "title": str, "description": str, "colour": str, "person": bool, "place": bool}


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
    plain = (EntityType(n, person=n.upper() in _PEOPLE, place=n.upper() in _PLACES) for n in sorted(labels))
    return Schema("data", [known.get(entity_type.name, entity_type) for entity_type in plain])


def find_schema(name_or_toml: StrPath) -> Schema:
    """A registered schema, or a TOML file with a [types.NAME] table for each type."""
    path = Path(name_or_toml)
    if str(name_or_toml) in registry.schemas or not (path.suffix == ".toml" or path.is_file()):
        return registry.schemas.find(str(name_or_toml))
    try:
        table = tomllib.loads(InputFile(path, lambda _: None).text(1_000_000))
    except (ValueError, RecursionError) as error:
        raise DataError(f"this is not valid TOML ({error}). Correct it.", path) from error
    types = table.get("types")
    if isinstance(types, dict) and all(isinstance(fields, dict) for fields in types.values()):
        types = [{"name": name, **fields} for name, fields in types.items()]
    if not (types and isinstance(types, list) and all(isinstance(t, dict) and t.get("name") for t in types)):
        raise DataError("a schema needs a table for each type, such as [types.PER].", path)
    if strangers := sorted(table.keys() - {"name", "types"}):
        raise DataError(f"{quote(strangers[0])} is not a key of a schema. Known: name, types.", path)
    schema = Schema(str(table.get("name", path.stem)), [_entity_type(fields, path) for fields in types])
    if len(set(schema.labels)) < len(schema.labels):
        raise DataError("two types have one name. Remove one.", path)
    return schema


def _entity_type(fields: dict[str, Any], path: Path) -> EntityType:
    for key, value in fields.items():
        where = f"{quote(key)} of the type {quote(fields['name'])}"
        if key not in _KEYS:
            raise DataError(f"{where} is not a known key. Known: {', '.join(_KEYS)}.", path)
        if not isinstance(value, _KEYS[key]):
            raise DataError(f"{where} must be {'true or false' if _KEYS[key] is bool else 'text'}.", path)
        if key == "colour" and not re.fullmatch("#[0-9a-fA-F]{6}", str(value)):
            raise DataError(f'{where} is {quote(value)}. Write it like "#ffb3b3".', path)
    name = fields["name"].upper()
    return EntityType(**{"person": name in _PEOPLE, "place": name in _PLACES, **fields})


def known_types(language: Language | None) -> Schema:
    """The types of the language's schemas or, with no language, of all: for their readable names."""
    names = language.schemas if language and language.code != "und" else list(registry.schemas)
    types = [entity_type for name in names for entity_type in registry.schemas.find(name).types]
    first = {entity_type.name: entity_type for entity_type in reversed(types)}
    return Schema("known", [first[name] for name in dict.fromkeys(known.name for known in types)])
