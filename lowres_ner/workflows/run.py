"""`run`: from a corpus to a trained, scored and reported model."""

from collections.abc import Mapping, Sequence
from typing import Any

from lowres_ner.corpus.label_maps import LabelMapLike
from lowres_ner.corpus.loading import Corpora
from lowres_ner.devices import using_device
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, Lexicon, Schema
from lowres_ner.recipe import Recipe
from lowres_ner.runs.request import Request, Unlabelled
from lowres_ner.runs.starting import RunResult, start_run
from lowres_ner.tagging.loading import Model, model_name


def run(
    lang: StrPath | Language,
    encoder: Model | None = None,
    *,
    data: Corpora = None,
    train: Corpora = None,
    valid: Corpora = None,
    test: Corpora = None,
    source: Corpora = None,
    label_map: LabelMapLike = None,
    script: str | None = None,
    text: Unlabelled = (),
    names: StrPath | Sequence[StrPath] | Lexicon = (),
    format: str | None = None,
    recipe: StrPath | Recipe = "default",
    settings: Mapping[str, Any] | None = None,
    schema: StrPath | Schema | None = None,
    seed: int | None = None,
    folds: int | None = None,
    minutes: float | None = None,
    device: str | None = None,
    out: StrPath | None = None,
    force: bool = False,
) -> RunResult:
    """Train a tagger into a folder, or continue the same run there if it was cut short.

    Args:
        lang: An ISO 639 code, or a TOML file of letter rules.
        encoder: An alias such as "mbert", a Hub id, a folder or an earlier run.
        data: A data set's name, a folder, a file, documents or a `datasets` object, or several of them.
        train: The training records, in place of `data`.
        valid: The validation records. By default, a tenth of `train`.
        test: The test records.
        source: Corpora in other languages, to learn from too.
        label_map: Types to rename, as {"PERSON": "PER"}.
        script: The script to transliterate the corpus into.
        text: Unlabelled text, as files, folders or documents.
        names: Lists of names.
        format: The files' format, if it is not to be told from their content.
        recipe: A preset's name, a TOML file or a `Recipe`.
        settings: Recipe keys to change, as {"train.epochs": 3}.
        schema: The entity types. By default, those of the data.
        seed: The random seed, if not the recipe's.
        folds: Cross-validate in this many folds, and then train on every record.
        minutes: Fit the recipe to this much time on this machine.
        device: "auto", "cpu", "cuda", "cuda:N" or "mps".
        out: The run's folder. By default, one under runs/.
        force: Replace a finished run, or an unfinished one with other settings.
    """
    chosen = dict(settings or {}) | ({} if minutes is None else {"train.minutes": minutes})
    inputs = (data, train, valid, test, source, label_map, script, text, names, format)
    request = Request(lang, model_name(encoder) if encoder else None, *inputs, recipe, chosen, schema, seed, folds)
    with using_device(device):
        return start_run(request, out, force)
