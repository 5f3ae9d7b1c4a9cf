"""Scoring a model, or any system's predictions, against gold labels."""

from collections.abc import Iterable
from typing import Any

from lowres_ner.corpus.label_maps import LabelMapLike, parse_label_map
from lowres_ner.corpus.locating import CorpusLike
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, output_file
from lowres_ner.runs.evaluation import Evaluation
from lowres_ner.tagging.loading import Model


def evaluate(
    gold: CorpusLike,
    *,
    model: Model | None = None,
    predictions: CorpusLike | None = None,
    against: Model | CorpusLike | None = None,
    train: CorpusLike | None = None,
    lang: str | None = None,
    format: str | None = None,
    types: str | Iterable[str] = (),
    label_map: LabelMapLike = None,
    device: str | None = None,
    report: StrPath | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """The scores of a model or of predictions on a labelled corpus, as docs/evaluate.md lists them.

    Args:
        gold: A file, documents, a `datasets` object or a data set's name. Of a corpus in parts, the test part.
        model: A run, a model folder, a Hub id or a loaded tagger.
        predictions: In place of `model`, one prediction for each gold record: a corpus, or lists of spans.
        against: A second model or its predictions, for the paired test.
        train: The training corpus, for the scores on unseen entities.
        lang: The language. A model that was trained here knows its own.
        format: The format of the gold and training files, if the guess is wrong.
        types: Score only these types, by their names after `label_map`.
        label_map: Types to rename or drop, in gold and predictions alike, such as {"PERSON": "PER"}.
        device: Where the models run: "auto", "cpu", "cuda", "cuda:N" or "mps".
        report: An HTML page to write.
        force: Replace that page if it exists.
    """
    if model is not None and predictions is not None:
        raise UsageError("give either --model or --predictions, not both.")
    named = [types] if isinstance(types, str) else types
    chosen = [name.strip() for names in named for name in names.split(",") if name.strip()]
    renamed = parse_label_map(label_map)
    evaluation = Evaluation(gold, model, predictions, against, train, lang, format, chosen, renamed, device)
    if device and not evaluation.models:
        raise UsageError("--device is where a --model runs. Leave it out with --predictions.")
    if not report:
        return evaluation.run(with_page=False)[0]
    with output_file(report, [gold, predictions, against, train], evaluation.models, force=force) as scratch:
        scores, page = evaluation.run(with_page=True)
        scratch.write_text(page, "utf-8")
    return scores
