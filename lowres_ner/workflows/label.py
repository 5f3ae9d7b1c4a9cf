"""`label`: opening a labelling project, and adding texts to it."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import Inputs
from lowres_ner.corpus.reading import as_language
from lowres_ner.corpus.schemas import find_schema
from lowres_ner.files import StrPath
from lowres_ner.labelling.learning.background import Background
from lowres_ner.labelling.project.opening import Additions, check_path, open_database, stored_language
from lowres_ner.labelling.project.project import LabellingProject, new_type
from lowres_ner.plugin import Language
from lowres_ner.tagging.loading import Model, load

__all__ = ["LabellingProject", "open_project"]


def open_project(
    project: StrPath,
    files: Inputs = (),
    *,
    lang: str | Language | None = None,
    model: Model | None = None,
    schema: StrPath | None = None,
    types: Sequence[str] = (),
    format: str | None = None,
    encoder: bool = True,
    device: str | None = None,
) -> LabellingProject:
    """Open a labelling project, or make it. No other command can label in it until it is closed.

    Args:
        project: Its file.
        files: Files, folders and documents to add. What the project has already is not added again.
        lang: The language. Only a new project without a model needs it.
        model: A model to pre-label with, in place of the general tagger. Nothing else is then downloaded.
        schema: The name or the TOML file of the entity types to start with, or to add.
        types: Names of further types.
        format: The files' format, if it is not to be told from their content.
        encoder: Whether to learn on the frozen encoder where it knows the language. Otherwise the CRF learns.
        device: Where `model` runs: "auto", "cpu", "cuda", "cuda:N" or "mps".
    """
    check_path(path := Path(project).expanduser())
    language = as_language(lang)
    asked = [
        *(find_schema(schema).types if schema else ()),
        *map(new_type, [types] if isinstance(types, str) else types),
    ]
    kinds = list({kind.name: kind for kind in asked}.values())
    tagger = None if model is None else load(model, language or stored_language(path), device=device)
    with ExitStack() as held:
        database, errors = open_database(path, Additions(listed(files), format, language, kinds, tagger), held)
        return LabellingProject(database, Background(path, tagger, encoder), held.pop_all(), errors)
