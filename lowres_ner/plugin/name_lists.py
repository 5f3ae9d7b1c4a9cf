"""The user's name lists, as a model's folder keeps them."""

from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.files import read_json, write_json
from lowres_ner.plugin import registry
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.lexicon import Lexicon
from lowres_ner.plugin.phrases import PhraseMatcher
from lowres_ner.plugin.schema import EntityType

FILE = "names.json"


def write_lists(folder: Path, names: Lexicon, language: Language) -> None:
    if names:
        lists = {kind: names.phrases(kind) for kind in names.types}
        write_json(folder / FILE, {"language": language.spec.model_dump(mode="json"), "lists": lists})


def read_lists(folder: Path) -> PhraseMatcher | None:
    if not (folder / FILE).is_file():
        return None
    from lowres_ner.plugin.language_spec import LanguageSpec  # pydantic is slow to import.

    stored = _stored(folder)
    language = registry.languages.restore(LanguageSpec.model_validate(stored["language"]))
    return PhraseMatcher(Lexicon(stored["lists"]), language)


def export_lists(source: Path, target: Path, keep_people: bool) -> None:
    """A list may be of people unless its type says that it is of places or organisations."""
    if (source / FILE).is_file():
        stored = _stored(source)
        lists = {kind: names for kind, names in stored["lists"].items() if keep_people or _is_public(kind)}
        write_json(target / FILE, stored | {"lists": lists})


def _is_public(kind: str) -> bool:
    return EntityType.named(kind).place or kind.startswith("ORG")


def _stored(folder: Path) -> dict[str, Any]:
    match stored := read_json(folder / FILE):
        case {"language": dict(), "lists": dict()}:
            return dict(stored)
    raise DataError("this is damaged. Restore it from a copy.", folder / FILE)
