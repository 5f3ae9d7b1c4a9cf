"""Making a project, or opening one and adding to it."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import StrPath, locked, refuse_overlap
from lowres_ner.files.staging import staged_file
from lowres_ner.labelling.plugin import is_project
from lowres_ner.labelling.project.adding import add_batch
from lowres_ner.labelling.project.database import Database
from lowres_ner.labelling.project.sources import Batch, read_batch
from lowres_ner.plugin import GENERAL_TYPES, EntityType, Language, LanguageSpec, registry
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")
_TEXTS_THAT_TELL_THE_SCRIPT = 2000


@dataclass(frozen=True)
class Additions:
    """What a command asks of a project, besides opening it."""

    inputs: Sequence[StrPath | Document]
    format: str | None
    language: Language | None
    types: Sequence[EntityType]
    tagger: Tagger | None


def check_path(path: Path) -> None:
    """Refuse a path that holds something other than a project."""
    if path.exists() and not is_project(path) and (not path.is_file() or path.stat().st_size):
        raise UsageError(
            f"{path} is no labelling project, and is left as it is. Name the project first and then the texts, "
            f"as in: label project.sqlite {path}"
        )
    try:
        refuse_overlap(path)
    except UsageError as error:
        raise UsageError(f"{path} lies inside a model. Keep the project elsewhere.") from error


def stored_language(path: Path) -> Language | None:
    if not is_project(path):
        return None
    with closing(Database(path)) as database:
        return database.language


def open_database(path: Path, additions: Additions, held: ExitStack) -> tuple[Database, list[str]]:
    """The project with its additions, and the errors of what could not be added.

    It is open and locked until `held` closes. A failed start leaves no file.
    """
    try:
        held.enter_context(locked(path))
    except UsageError as error:
        raise UsageError(f"{path} is open in another command. Use that one's page, or stop it first.") from error
    is_new = not is_project(path)
    if is_new:
        batch = _create(path, additions)
    database = held.enter_context(closing(Database(path)))
    if not is_new:
        _check_fit(database.language, database.script, additions)
        known = {key for (key,) in database.run("SELECT digest FROM files")}
        batch = read_batch(additions.inputs, path, database.language, additions.format, known)
        _report(batch)
        schema = database.schema
        if new := [kind for kind in additions.types if kind.name not in schema.labels]:
            database.set_types([*schema.types, *new])
        add_batch(database, batch)
    if (tagger := additions.tagger) and set(tagger.schema.labels).isdisjoint(database.schema.labels):
        log.warning("the model has none of the project's types, only %s.", ", ".join(tagger.schema.labels))
    return database, list(map(str, batch.errors))


def _create(path: Path, additions: Additions) -> Batch:
    if not additions.inputs:
        raise UsageError(f"there is no project {path} yet. To start one, name the files to label after it.")
    if not (language := additions.language or (additions.tagger and additions.tagger.language)):
        raise UsageError("a new project needs its language. Give --lang.")
    batch = read_batch(additions.inputs, path, language, additions.format, ())
    if not (records := [*batch.labelled, *batch.texts]):
        raise batch.errors[0] if batch.errors else DataError("these files hold no text to label. Name others.")
    _report(batch)
    script = language.main_script(own.text for own in records[:: len(records) // _TEXTS_THAT_TELL_THE_SCRIPT + 1])
    if not language.generic and language.can_read(script, language.scripts[0].code):
        script = language.scripts[0].code  # An encoder knows the usual script best.
    _check_fit(language, script, additions)
    with staged_file(path, private=True) as scratch, closing(Database(scratch, new=True)) as database:
        database.set("language", TypeAdapter(LanguageSpec).dump_python(language.spec, mode="json"))
        database.set("script", script)
        database.set_types(additions.types or _first_types(batch, additions.tagger))
        add_batch(database, batch)
    return batch


def _first_types(batch: Batch, tagger: Tagger | None) -> Sequence[EntityType]:
    if batch.labelled:
        return []
    if tagger:
        return tagger.schema.types
    return next((method.schema().types for method in registry.methods.values() if method.schema), GENERAL_TYPES)


def _check_fit(language: Language, script: str, additions: Additions) -> None:
    if additions.language and additions.language.code != language.code:
        raise UsageError(f"this project is in the language {language.code}. Leave out --lang, or start another.")
    if (tagger := additions.tagger) and not tagger.language.can_read(script, tagger.script):
        raise UsageError(
            f"the texts are in the {script} script, which this model ({tagger.language.name}, {tagger.script}) "
            "cannot read. Leave out --model."
        )


def _report(batch: Batch) -> None:
    for error in batch.errors:
        log.error("%s", error)
    if batch.errors:
        log.warning("what is named above was not added. Mend it and repeat the command: the rest is added only once.")
