"""From a request to a job: reading its inputs, and checking all that can be checked before training."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.locating import corpora
from lowres_ner.corpus.preflight import preflight
from lowres_ner.corpus.schemas import resolve_schema
from lowres_ner.encoding.examples import warn_of_lost_spans
from lowres_ner.errors import UsageError
from lowres_ner.plugin import Language, Lexicon, Method, Schema, Splits, registry
from lowres_ner.plugin.recipes import member_recipes
from lowres_ner.recipe import is_within
from lowres_ner.runs.job import Job
from lowres_ner.runs.parents import parent_models, recipe_files, teachers_schema, without_seen
from lowres_ner.runs.request import Request
from lowres_ner.runs.settling import settle
from lowres_ner.runs.unlabelled import read_unlabelled, without_held_out
from lowres_ner.tagging.validation import ENTITIES_FOR_THRESHOLD, count_entities

log = logging.getLogger("lowres_ner")
_ALWAYS_READ = ("method", "encoder", "seed", "baseline", "options", "ensemble", "train.minutes")


def plan_job(request: Request) -> Job:
    """The job with its settled recipe. Nothing is written, and nothing trained."""
    return settle(read_job(request))


def read_job(request: Request, format_1: bool = False) -> Job:
    """The job with its recipe as it was asked for. `format_1` splits the corpus as runs of that format did."""
    recipe = request.asked
    method, parents = registry.methods.find(recipe.method), parent_models(recipe)
    _refuse_unused(request, method)
    language = registry.languages.find(request.lang)
    # A model is continued on the words that it was trained on.
    language = next((own.restore_language() for own in parents if own.language == language.code), language)
    named = {name: getattr(request, name) for name in ("data", "train", "valid", "test", "source", "label_map")}
    # The corpus of a model of format 1 falls into the parts that it had then.
    balanced = format_1 or any(parent.format_version == 1 for parent in parents)
    reading: dict[str, Any] = {"script": request.script, "format": request.format, "seed": recipe.seed}
    splits = load_splits(language, **named, **reading, balanced=balanced, required=not method.schema)
    if splits.train or not method.schema:
        preflight(splits, language)
    records = len(splits.pooled().train)
    if request.folds is not None and not 2 <= request.folds <= records:
        raise UsageError(f"--folds is {request.folds}. Give a number from 2 to the {records} labelled records.")
    text = read_unlabelled(request.text, language)
    script = splits.script or _script(language, splits, text)
    warn_of_lost_spans(splits.train, language, script)
    if "encoder" in method.uses and not recipe.encoder:
        recipe = recipe.updated({"encoder": language.script(script).encoder})
        log.info("Using the encoder %s, which is suggested for the %s script.", recipe.encoder, script)
    schema = _schema(request, method, splits, language, script)
    splits = without_seen(_with_source_types(splits, schema), parents, recipe.seed, redraw=not format_1)
    set_aside = not corpora(request.valid) and bool(corpora(request.train) or splits.carved)
    few = bool(splits.valid) and count_entities(splits.valid) < ENTITIES_FOR_THRESHOLD
    lists: list[Any] = [] if isinstance(request.names, Lexicon) else listed(request.names)
    names = request.names if isinstance(request.names, Lexicon) else Lexicon.read(*lists)
    settings = [own for own in (request.schema, request.lang) if isinstance(own, str | os.PathLike)]
    given = [*splits.paths, *listed(request.text), *filter(os.path.isfile, settings), *lists]
    given += recipe_files(recipe).values()
    return Job(
        language,
        script,
        schema,
        splits,
        without_held_out(text, splits, language, script),
        recipe,
        member_recipes(recipe),
        names,
        parents,
        request.folds,
        refit=method.refit and set_aside and few and not request.folds,
        inputs=[Path(own) for own in given if isinstance(own, str | os.PathLike) and Path(own).exists()],
    )


def _refuse_unused(request: Request, method: Method) -> None:
    recipe = request.asked
    methods = [method, *(registry.methods[member.method] for member in member_recipes(recipe))]
    given = {"text": request.text, "names": request.names, "sources": corpora(request.source)}
    for name, value in given.items():
        if value and not any(name in own.uses for own in methods):
            option = "--source" if name == "sources" else f"--{name}"
            raise UsageError(
                f"the {method.name} method does not use {option}. Leave it out, or choose another --recipe."
            )
    for name, value in {"encoder": recipe.encoder, "teacher": recipe.distill.teacher}.items():
        if value and name not in method.uses:
            raise UsageError(f"the {method.name} method takes no {name}. Leave it out, or choose another --recipe.")
    read = (*_ALWAYS_READ, *method.sections)
    if method.sections and (idle := [key for key in request.own_settings if not is_within(key, read)]):
        log.warning("the %s method has no use for %s.", method.name, ", ".join(idle))


def _script(language: Language, splits: Splits, text: list[str]) -> str:
    documents = splits.train or (() if text else (*splits.valid, *splits.test))
    if not (texts := [document.text for document in documents] or text):
        if language.undetermined:
            raise UsageError("the script is unknown. Give the language's own code as --lang, or some of its --text.")
        return language.scripts[0].code
    script = language.main_script(texts)
    if not splits.train and not language.generic and language.can_read(script, language.scripts[0].code):
        return language.scripts[0].code  # With no labels, the encoder must do the work, and it knows the usual script.
    if not language.undetermined and script != language.scripts[0].code:
        log.info("The texts are read as %s in the %s script. Check --lang if that is wrong.", language.name, script)
    return script


def _schema(request: Request, method: Method, splits: Splits, language: Language, script: str) -> Schema:
    if request.asked.distill.teacher:
        return teachers_schema(request.asked, splits, language, script)
    if isinstance(request.schema, Schema):
        return request.schema
    if method.schema and not splits.train and not request.schema:
        return method.schema()
    return resolve_schema(request.schema, splits, language)


def _with_source_types(splits: Splits, schema: Schema) -> Splits:
    """The sources without the types that the model is not to have."""
    labels, sources = set(schema.labels), []
    for source in splits.sources:
        types = {span.label for document in source.documents for span in document.entities}
        if types.isdisjoint(labels):
            raise UsageError(
                f"{source.name} has none of the types {', '.join(schema.labels)}. Rename its types "
                f"({', '.join(sorted(types))}) with --map OLD=NEW."
            )
        if unused := sorted(types - labels):
            log.warning("the types %s of %s are not learned. --map renames them.", ", ".join(unused), source.name)
        kept = [doc.with_entities(span for span in doc.entities if span.label in labels) for doc in source.documents]
        sources.append(replace(source, documents=kept))
    return replace(splits, sources=sources)
