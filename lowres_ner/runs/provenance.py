"""What a manifest records of how a model was made. It gets handed on, so it names none of its maker's files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from lowres_ner.corpus.same_text import sentence_hashes, text_hash
from lowres_ner.encoding.examples import word_forms
from lowres_ner.plugin import registry
from lowres_ner.recipe import Recipe
from lowres_ner.runs.identity import data_hashes
from lowres_ner.runs.job import Job
from lowres_ner.runs.parents import recipe_files
from lowres_ner.tagging.manifest import Manifest, manifest_for
from lowres_ner.text import Document
from lowres_ner.text.letters import seen_letters

LIBRARIES = ("lowres-ner", "torch", "transformers", "tokenizers", "accelerate", "onnxruntime")
LOCAL = "a local file or folder"


def describe_job(job: Job, trainings: Sequence[Mapping[str, Any]]) -> Manifest:
    """`trainings` has the training details of each model in the folder, the one at the top first."""
    splits, parents = job.splits, job.parent_models
    terms = [splits.terms, *(details.get("terms") for details in trainings)]
    for parent in parents:
        if parent.data_terms and parent.data_terms != splits.terms:
            terms.append(f"It builds on a model whose data has these terms: {parent.data_terms}")
    names = [*splits.name.split("+"), *(source.name for source in splits.sources)]
    trained = _hashes(job, splits.train).union(*(parent.text_hashes - parent.valid_hashes for parent in parents))
    validated = _hashes(job, splits.valid).union(*(parent.valid_hashes for parent in parents))
    sentences = sentence_hashes(job.language, job.script, [*splits.train, *splits.valid, *splits.test])
    passages = word_forms((document.text for document in splits.train), job.language, job.script)
    # A method that needs no labels has seen other letters than theirs.
    letters = "" if job.method.schema else seen_letters(form for forms in passages for form in forms)
    schema = job.schema if job.schema.name in registry.schemas else replace(job.schema, name="data")
    return manifest_for(job.recipe.method, job.language, job.script, schema).model_copy(
        update={
            "recipe": _without_paths(job).model_dump(),
            "encoder_revision": trainings[0].get("encoder_revision", ""),
            "libraries": {name: version(name) for name in LIBRARIES},
            "data_name": ", ".join(name for name in names if name in registry.datasets),
            "data_terms": " ".join(dict.fromkeys(filter(None, terms))),
            "data_hashes": data_hashes(job),
            "starter": splits.starter,
            "letters": letters,
            "text_hashes": trained | validated,
            "valid_hashes": validated - trained,
            "sentence_hashes": sentences.union(*(parent.sentence_hashes for parent in parents)),
        }
    )


def _without_paths(job: Job) -> Recipe:
    members = [
        f"{name.partition(':')[0]}:{LOCAL}" if ":" in name and "encoder" in recipe_files(own) else name
        for name, own in zip(job.recipe.ensemble.members, job.members, strict=True)
    ]
    return job.recipe.updated(dict.fromkeys(recipe_files(job.recipe), LOCAL) | {"ensemble.members": members})


def _hashes(job: Job, documents: Iterable[Document]) -> frozenset[str]:
    return frozenset(text_hash(job.language, job.script, document.text) for document in documents)
