"""Checking everything about a run that can be checked before training."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lowres_ner.corpus.checking import preflight
from lowres_ner.corpus.schemas import resolve_schema
from lowres_ner.encoding.examples import warn_of_lost_spans
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, Schema, Splits
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import Recipe
from lowres_ner.runs.job import Job
from lowres_ner.runs.unlabelled import read_text, without_held_out
from lowres_ner.tagging.loading import checked_manifest, model_folder
from lowres_ner.tagging.manifest import MANIFEST, Manifest, text_hash

log = logging.getLogger("lowres_ner")
# The starter corpus is easy, and a first run should be short.
STARTER_EPOCHS = 3


def prepare(
    language: Language,
    splits: Splits,
    text: StrPath | Sequence[StrPath],
    recipe: Recipe,
    schema: StrPath | None,
) -> Job:
    preflight(splits, language)
    script = language.main_script(document.text for document in splits.train)
    if language.code != "und" and script != language.scripts[0].code:
        log.info("The texts are read as %s in the %s script. For another language, use und.", language.name, script)
    types = (
        _teachers_schema(recipe, splits, script) if recipe.distill.teacher else resolve_schema(schema, splits, language)
    )
    warn_of_lost_spans(splits.train, language, script)
    unlabelled = without_held_out(read_text(text, language), splits, language, script)
    earlier: list[Manifest] = []
    if recipe.method == "transformer":
        from lowres_ner.transformer.encoder import Pretrained

        if not recipe.encoder:
            recipe = resolve_recipe(recipe, {"encoder": language.script(script).encoder})
            log.info("Using the encoder %s, which the plugin suggests for the %s script.", recipe.encoder, script)
        if splits.starter and recipe.train.epochs == "auto":
            recipe = resolve_recipe(recipe, {"train.epochs": STARTER_EPOCHS})
        folders = [Path(Pretrained(recipe.encoder).location)]
        folders += [model_folder(recipe.distill.teacher)] if recipe.distill.teacher else []
        earlier = [checked_manifest(folder) for folder in dict.fromkeys(folders) if (folder / MANIFEST).is_file()]
        splits = _without_seen_tests(splits, earlier, language, script)
        if recipe.vocab.mode != "none" and not any(kind.person for kind in types.types):
            log.warning("no type is marked as a person, so names may enter the vocabulary. Mark one with --schema.")
    else:
        recipe = resolve_recipe(recipe, {"encoder": ""})
    return Job(language, script, types, splits, unlabelled, recipe, earlier)


def _without_seen_tests(splits: Splits, earlier: Sequence[Manifest], language: Language, script: str) -> Splits:
    """A corpus that has grown, or another seed, puts records that an earlier model learned into the test part."""
    if not earlier:
        return splits
    own = {text_hash(language, script, document.text) for document in (*splits.train, *splits.valid)}
    seen = {known for model in earlier for known in model.text_hashes} - own
    test = [document for document in splits.test if text_hash(language, script, document.text) not in seen]
    if lost := len(splits.test) - len(test):
        log.warning("%d test records are not scored, as the earlier model was trained or validated on them.", lost)
    return replace(splits, test=test)


def _teachers_schema(recipe: Recipe, splits: Splits, script: str) -> Schema:
    teacher = checked_manifest(model_folder(recipe.distill.teacher))
    labels = {span.label for document in splits.train for span in document.entities}
    if strange := sorted(labels.difference(teacher.label_schema.labels)):
        raise UsageError(f"the teacher does not know the types {', '.join(strange)}. Give it its own corpus as --data.")
    if script != teacher.script:
        raise UsageError(f"the teacher reads {teacher.script}, not {script}. Give it its own corpus as --data.")
    return teacher.label_schema
