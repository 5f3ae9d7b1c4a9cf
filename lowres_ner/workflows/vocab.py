"""`vocab`: an encoder's coverage of a corpus, before and after expansion."""

from collections.abc import Mapping
from typing import Any

from transformers import AutoModel

from lowres_ner.corpus.loading import Corpora
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, check_folder, output_folder
from lowres_ner.runs.preparing import read_job
from lowres_ner.runs.request import Request, Unlabelled
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.vocab.coverage import compare_coverage
from lowres_ner.transformer.vocab.vocabulary import corpus_words, expand, resolve_vocabulary, settle_vocabulary


def expand_vocabulary(
    lang: str,
    encoder: StrPath | None = None,
    *,
    data: Corpora = None,
    text: Unlabelled = (),
    format: str | None = None,
    schema: StrPath | None = None,
    recipe: StrPath = "default",
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    out: StrPath | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Expand an encoder's vocabulary, even where `run` would merge no pieces, and measure it on the test text.

    The arguments are those of `run`, but `out` gets the expanded encoder. Returns the coverage `before` and `after`.
    """
    chosen: dict[str, Any] = {"format": format, "schema": schema, "recipe": recipe, "seed": seed}
    job = read_job(Request(lang, encoder, data, text=text, settings=settings or {}, **chosen))
    if "vocab" not in job.method.sections:
        raise UsageError(f"the {job.method.name} method expands no vocabulary. Choose another --recipe.")
    if out is not None:
        check_folder(out, job.inputs, force=force)
    pretrained, words = Pretrained(job.recipe.encoder, job.corpus), corpus_words(job.corpus, job.recipe)
    resolved = resolve_vocabulary(pretrained, words, job.recipe)
    settled, vocabulary = settle_vocabulary(pretrained, words, job.corpus, job.recipe)
    if settled != resolved:
        vocabulary = expand(pretrained, words, job.corpus, resolved)
    if out is not None:
        vocabulary.grow(model := pretrained.model(AutoModel), resolved)
        with output_folder(out, job.inputs, force=force) as scratch:
            pretrained.save(model, vocabulary.pieces.tokenizer, scratch)
            vocabulary.save_word_list(scratch)
    part = "test" if job.splits.test else "valid"
    found = compare_coverage(job.parts[part], pretrained.pieces, vocabulary.pieces, job.language, job.script)
    return found | {"measured_on": part}
