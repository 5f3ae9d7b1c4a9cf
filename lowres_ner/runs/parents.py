"""The models that a run starts from or learns from, and keeping what they have seen out of its scores."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lowres_ner.corpus.same_text import text_hash
from lowres_ner.corpus.splitting import divide_evenly
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Language, Schema, Splits, registry
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.encoder_folder import WEIGHTS_FILE
from lowres_ner.tagging.loading import load, local_model, own_model
from lowres_ner.tagging.manifest import Manifest, checked_manifest
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def recipe_files(recipe: Recipe) -> dict[str, Path]:
    """The files and folders that a recipe names. An encoder's alias wins over a folder of its name."""
    is_alias = recipe.encoder.lower() in registry.encoders
    return {key: path for key, path in recipe.files().items() if not (key == "encoder" and is_alias)}


def parent_models(recipe: Recipe) -> list[Manifest]:
    """The teacher first."""
    encoder = recipe_files(recipe).get("encoder")
    continued = local_model(encoder) if encoder else None
    if continued and WEIGHTS_FILE not in checked_manifest(continued).files:
        raise UsageError(
            f"{encoder} holds no fine-tuned encoder to go on from, as an export and the other methods' models do not. "
            "Leave out --encoder and train on all your labels, or name a run that fine-tuned one."
        )
    folders = [recipe.distill.teacher and own_model(recipe.distill.teacher), continued]
    return [checked_manifest(folder) for folder in dict.fromkeys(own.resolve() for own in folders if own)]


def seen_by(parents: Sequence[Manifest], documents: Sequence[Document], validated: bool = True) -> list[bool]:
    """For each record, whether one of the models was trained on it or, with `validated`, validated on it."""
    known = [
        (own.restore_language(), own.script, own.text_hashes if validated else own.text_hashes - own.valid_hashes)
        for own in parents
    ]
    return [
        any(text_hash(language, script, document.text) in hashes for language, script, hashes in known)
        for document in documents
    ]


def without_seen(splits: Splits, parents: Sequence[Manifest], seed: int, redraw: bool = True) -> Splits:
    """Another seed, or a model that split its corpus in another way, puts records that it learned into scored parts."""
    if not parents:
        return splits
    if redraw and splits.carved and len(splits.carved) == len(splits.test):
        if not any(seen_by(parents, splits.test)) and not any(
            seen_by(_recorded(parents), splits.valid, validated=False)
        ):
            return splits
        with suppress(DataError):  # Too few records are new to it.
            return _split_anew(splits, parents, seed)
    # A text that is in this corpus's own training part too is the corpus's fault, which `check` tells of.
    own = {document.text for document in (*splits.train, *splits.valid)}
    seen = seen_by(parents, splits.test)
    test = [doc for doc, known in zip(splits.test, seen, strict=True) if not known or doc.text in own]
    if lost := len(splits.test) - len(test):
        log.warning("%d test records are not scored, as the earlier model was trained or validated on them.", lost)
    seen, own = seen_by(_recorded(parents), splits.valid, validated=False), {document.text for document in splits.train}
    valid = [doc for doc, known in zip(splits.valid, seen, strict=True) if not known or doc.text in own]
    if lost := len(splits.valid) - len(valid):
        log.warning("%d validation records are not scored, as the earlier model was trained on them.", lost)
    return replace(splits, valid=valid, test=test)


def _recorded(parents: Sequence[Manifest]) -> list[Manifest]:
    """Those that tell their training records from their validation records, which format 1 does not."""
    return [parent for parent in parents if parent.format_version > 1]


def _split_anew(splits: Splits, parents: Sequence[Manifest], seed: int) -> Splits:
    """Draw both scored parts from the records that no parent has seen, as large as they were if there are enough."""
    records = [*splits.train, *splits.valid, *splits.test]
    unseen = [doc for doc, known in zip(records, seen_by(parents, records), strict=True) if not known]
    shares = (max(len(unseen) - len(splits.valid) - len(splits.test), 0), len(splits.valid), len(splits.test))
    _, valid, test = divide_evenly(unseen, shares, seed)
    log.info(
        "The %d validation and %d test records are drawn from those new to the earlier model.", len(valid), len(test)
    )
    scored = set(map(id, (*valid, *test)))
    return replace(splits, train=[doc for doc in records if id(doc) not in scored], valid=valid, test=test, carved=test)


def teachers_schema(recipe: Recipe, splits: Splits, language: Language, script: str) -> Schema:
    name = recipe.distill.teacher
    folder = own_model(name)
    teacher = checked_manifest(folder) if folder else load(name, language).manifest
    labels = {span.label for document in splits.train for span in document.entities}
    if strange := sorted(labels.difference(teacher.label_schema.labels)):
        raise UsageError(
            f"the teacher does not know the types {', '.join(strange)}. Give it its own corpus as --data, or rename "
            "or drop them with --map."
        )
    if folder and script != teacher.script:
        raise UsageError(f"the teacher reads {teacher.script}, not {script}. Give it its own corpus as --data.")
    return teacher.label_schema
