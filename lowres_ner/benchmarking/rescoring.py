"""Scoring a finished run's test predictions again, record by record, as the paired test needs them."""

from typing import Any, NamedTuple

from lowres_ner.benchmarking.cells import Cell
from lowres_ner.corpus.reading import read
from lowres_ner.errors import DataError
from lowres_ner.plugin import registry
from lowres_ner.report.summary import is_exact
from lowres_ner.scoring.aligning import align
from lowres_ner.scoring.scores import score, score_pairs
from lowres_ner.scoring.significance import Counts, record_counts


class Rescored(NamedTuple):
    """The exact scores, and each test record's text and counts."""

    scores: dict[str, Any]
    texts: list[str]
    counts: Counts


def rescore(cell: Cell) -> Rescored | None:
    """None if there is no test score. A DataError if the row's corpus is not the one that the run was scored on."""
    if not (cell.folder and cell.splits and (metrics := cell.metrics) and metrics.get("test")):
        return None
    language, splits = registry.languages.find(cell.row.arguments["lang"]), cell.splits
    predicted = list(read(cell.folder / "test.predictions.jsonl", language=language))
    texts = [document.text for document in predicted]
    gold = splits.test
    if texts != [document.text for document in gold]:  # The run may have split the corpus in another way.
        known = {document.text: document for document in (*splits.train, *splits.valid, *splits.test)}
        if not known.keys() >= set(texts):
            raise DataError("its test records are not in this corpus.")
        gold = [known[text] for text in texts]
    stored = metrics["test"]
    if abs(score(gold, predicted, language, on_tokens=not is_exact(stored))["f1"] - stored["f1"]) > 1e-4:
        raise DataError("its predictions do not give its score on this corpus.")
    pairs = align(gold, predicted, language)
    return Rescored(score_pairs(pairs), texts, record_counts(pairs))
