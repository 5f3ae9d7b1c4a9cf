"""Scoring a model, or a file of predictions, against gold labels."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import lowres_ner
from lowres_ner.corpus.loading import read_gold
from lowres_ner.corpus.prediction_files import Predictions, read_predictions
from lowres_ner.corpus.writing import refuse_input
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, refuse_overwrite, write_text
from lowres_ner.plugin import Language, registry
from lowres_ner.scoring.analysis import analyse, overall
from lowres_ner.scoring.scores import score
from lowres_ner.scoring.significance import paired_test
from lowres_ner.text import Document

if TYPE_CHECKING:
    from lowres_ner.tagging.tagger import Tagger

log = logging.getLogger("lowres_ner")


def evaluate(
    gold: StrPath,
    *,
    model: StrPath | None = None,
    predictions: StrPath | None = None,
    against: StrPath | None = None,
    train: StrPath | None = None,
    lang: str | None = None,
    format: str | None = None,
    report: StrPath | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """The scores of `model` or `predictions` on the corpus file `gold`, as docs/evaluate.md lists them.

    `against` is a second system, a model or a predictions file, for the paired test. `train` is the
    training file, for the scores on unseen entities. `report` is an HTML page to write.
    """
    if (model is None) == (predictions is None):
        raise UsageError("give either --model or --predictions.")
    if report:
        refuse_input(report, filter(None, (gold, predictions, against, train)))
        refuse_overwrite(Path(report), force)
    tagger = lowres_ner.load(model) if model is not None else None
    language = registry.languages.find(lang or (tagger.language.code if tagger else "und"))
    if tagger and language.code != tagger.language.code:
        raise UsageError(f"this is a model of {tagger.language.name}. Leave out --lang.")
    truth = read_gold(gold, format, language)
    training = read_gold(train, format, language) if train else None

    first = _tag(tagger, truth) if tagger else read_predictions(Path(predictions or ""), truth, language)
    _warn_of_other_types(truth, first.strict, tagger)
    scores = analyse(truth, first.strict, language, training)
    if not tagger:
        scores["lenient"] = overall(score(truth, first.lenient, language, on_tokens=True))
    if against is not None:
        second = _second_system(Path(against), truth, language)
        test = paired_test(truth, first.strict, second.strict, language)
        scores["against"] = {"f1": max(0.0, scores["f1"] - test["difference"]), **test}
    if report:
        from lowres_ner.report.run import render_run

        metrics = {"test": scores, "data": {"name": Path(gold).name}}
        page = render_run(metrics, truth, first.strict, language, tagger.schema if tagger else None)
        write_text(Path(report), page)
    return scores


def _second_system(path: Path, gold: Sequence[Document], language: Language) -> Predictions:
    is_model = (path / "lowres_ner.json").exists() or (path / "model").is_dir()
    return _tag(lowres_ner.load(path), gold) if is_model else read_predictions(path, gold, language)


def _tag(tagger: "Tagger", gold: Sequence[Document]) -> Predictions:
    from lowres_ner.corpus.same_text import text_hash

    hashes = tagger.manifest.text_hashes
    if seen := sum(text_hash(tagger.language, tagger.script, document.text) in hashes for document in gold):
        log.warning(
            "%d of the %d gold texts were in the model's training or validation data, which flatters it.",
            seen,
            len(gold),
        )
    tagged = list(tagger.pipe(gold, any_script=True))
    return Predictions(tagged, tagged)


def _warn_of_other_types(gold: Sequence[Document], predicted: Sequence[Document], tagger: "Tagger | None") -> None:
    wanted, given = ({span.label for document in side for span in document.entities} for side in (gold, predicted))
    if not wanted:
        log.warning("the gold file has no entity, so every score is 0.")
    elif tagger and (unknown := wanted - set(tagger.schema.labels)):
        log.warning("the model does not know the gold types %s, so it misses them.", ", ".join(sorted(unknown)))
    elif given and not given & wanted:
        names = (", ".join(sorted(side)) for side in (given, wanted))
        log.warning("the predicted types (%s) and the gold types (%s) have none in common.", *names)
