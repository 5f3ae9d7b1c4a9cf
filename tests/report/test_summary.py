import json
from pathlib import Path

import pytest

from lowres_ner.report.run import render_run
from lowres_ner.report.summary import advice, difference, interval, score_lines
from lowres_ner.scoring.analysis import analyse
from lowres_ner.text import Document, Span

STORED = Path(__file__).parents[1] / "stored" / "format-1" / "benchmark" / "cells"


def scores(right, wrong):
    gold = [Document("ab", [Span(0, 2, "A")], tokens=[(0, 2)])] * (right + wrong)
    return analyse(gold, [*gold[:right], *[Document("ab", [Span(0, 1, "A")])] * wrong], None)


@pytest.mark.parametrize(("valid", "test", "wins"), [(0.9, 0.1, True), (0.1, 0.9, False), (0.5001, 0.9, False)])
def test_advice_comes_from_validation_alone(valid, test, wins):
    metrics = {"valid": scores(50, 50), "test": scores(50, 50)}
    metrics["baseline"] = {"method": "crf", "valid_f1": valid, "test_f1": test}
    assert ["--recipe crf" in line for line in advice(metrics)] == [True] * wins


def test_an_interval_of_no_width_is_never_quoted():
    assert "says little" in advice({"valid": scores(0, 5)})[0]
    assert "anywhere from" in advice({"valid": scores(3, 2)})[0]
    assert interval(scores(5, 0)).startswith("no interval")


def test_the_last_lines_have_the_token_score_and_the_encoder_alone():
    lines = score_lines({"valid": scores(1, 1), "test": None, "members": [{"valid_f1": 0.4, "test_f1": None}]})
    assert lines == [
        "Validation: F1 50.0%, precision 50.0%, recall 50.0% "
        "(on the corpus's tokens: F1 100.0%; the encoder alone: F1 40.0%)"
    ]


def test_a_run_without_labels_has_no_score_and_no_advice():
    metrics = {"valid": None, "test": None}
    assert (score_lines(metrics), advice(metrics)) == (["There are no labels, so nothing was scored."], [])


def test_a_stored_token_score_is_never_called_exact():
    metrics = json.loads(next(STORED.glob("*/metrics.json")).read_bytes())
    assert all(line.endswith("(on the corpus's tokens)") for line in score_lines(metrics))
    assert "Exact" not in render_run(metrics | {"history": []}, [], [], None, None)


def test_a_difference_is_judged_in_words():
    assert difference({"difference": 0.003, "p_value": 0.67}) == "leads by 0.3 points, which may be chance (p = 0.67)"
    assert "trails by 2.0 points, which is unlikely" in difference({"difference": -0.02, "p_value": 0.019})
