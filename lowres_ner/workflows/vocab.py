"""`vocab`: an encoder's coverage of a corpus, before and after expansion."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from transformers import AutoModel

from lowres_ner.corpus.loading import load_splits
from lowres_ner.corpus.writing import refuse_input
from lowres_ner.encoding.examples import examples
from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.files import StrPath, refuse_overwrite, staged
from lowres_ner.plugin import registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.runs.job import Job
from lowres_ner.runs.preparing import prepare
from lowres_ner.tagging.loading import WEIGHTS_FILE, load_windower
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.vocab.coverage import coverage
from lowres_ner.transformer.vocab.vocabulary import widen

_ENCODER_FILES = (WEIGHTS_FILE, "config.json", "tokenizer_config.json", "words.txt")


def expand_vocabulary(
    lang: str,
    encoder: StrPath | None = None,
    *,
    data: StrPath | None = None,
    text: StrPath | Sequence[StrPath] = (),
    format: str | None = None,
    schema: StrPath | None = None,
    recipe: StrPath = "default",
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    out: StrPath | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Expand, even where `run` would find merging not worth it, and measure on the test text.

    `out` gets the expanded encoder.
    """
    if out is not None:
        refuse_overwrite(Path(out), force, "tokenizer.json", beside=_ENCODER_FILES)
    language = registry.languages.find(lang)
    resolved = resolve_recipe(recipe, settings, encoder=encoder, seed=seed, method="transformer")
    job = prepare(language, load_splits(language, data, seed=resolved.seed, format=format), text, resolved, schema)
    pretrained = Pretrained(job.recipe.encoder)
    if out is not None:
        refuse_input(out, [pretrained.location])
    labelled = examples(job.splits.train, language, job.script)
    widened = widen(pretrained, labelled, job.text, language, job.script, job.schema, job.recipe, merge_anyway=True)
    if out is not None:
        model = pretrained.model(AutoModel)
        widened.grow(model, job.recipe)
        with staged(Path(out)) as folder:
            pretrained.save(model, widened.pieces.tokenizer, folder)
            widened.save_word_list(folder)
    return _compare(job, pretrained.pieces, widened.pieces)


def _compare(job: Job, before: PieceEncoder, after: PieceEncoder) -> dict[str, Any]:
    split = "test" if job.splits.test else "valid"
    texts = [document.text for document in job.parts[split]]
    return {
        "before": coverage(texts, before, job.language, job.script),
        "after": coverage(texts, after, job.language, job.script),
        "new_pieces": after.tokenizer.get_vocab_size() - before.tokenizer.get_vocab_size(),
        "measured_on": split,
    }


def coverage_of_model(job: Job, folder: Path) -> dict[str, Any]:
    return _compare(job, Pretrained(job.recipe.encoder).pieces, load_windower(folder).pieces)
