import pytest

from lowres_ner.scoring.analysis import analyse
from lowres_ner.scoring.significance import paired_test
from lowres_ner.text import Document, Span


def system(right, wrong):
    return [Document("ab", [Span(0, 1, label)]) for label in "A" * right + "B" * wrong]


def test_the_interval_is_the_binomial_one_when_each_record_has_one_entity():
    # 0.8 ± 1.96 * sqrt(0.8 * 0.2 / 400)
    assert analyse(system(400, 0), system(320, 80), None)["interval"] == pytest.approx([0.761, 0.839], abs=0.005)


def test_the_p_value_is_the_sign_tests_when_each_record_has_one_entity():
    result = paired_test(system(40, 0), system(36, 4), system(30, 10), None)
    assert result["difference"] == pytest.approx(0.15)
    assert result["p_value"] == pytest.approx(2 / 2**6, abs=0.006)
    assert 0 < result["interval"][0] < 0.15 < result["interval"][1]


def test_a_system_does_not_differ_from_itself():
    result = paired_test(system(9, 0), system(5, 4), system(5, 4), None)
    assert result == {"difference": 0, "p_value": 1, "interval": [0, 0]}


def test_the_same_input_gives_the_same_answer_and_the_reverse_its_negative():
    gold, a, b = system(30, 0), system(25, 5), system(22, 8)
    first, reverse = paired_test(gold, a, b, None), paired_test(gold, b, a, None)
    assert first == paired_test(gold, a, b, None)
    assert reverse["difference"] == -first["difference"]
