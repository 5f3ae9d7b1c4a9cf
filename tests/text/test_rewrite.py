from hypothesis import given
from hypothesis import strategies as st

from lowres_ner.text import Rule, rules
from lowres_ner.text.rewrite import rewrite


def test_offsets_lead_back_through_several_rules():
    result = rewrite("a\u200fﬁ--b", [rules.INVISIBLES, Rule.table({"ﬁ": "fi", "--": "-"})])
    assert result.text == "afi-b"
    assert [result.original(index, index + 1) for index in range(5)] == [
        (0, 1),
        (2, 3),
        (2, 3),
        (3, 5),
        (5, 6),
    ]


def test_an_inserted_character_belongs_to_the_one_after_it():
    result = rewrite("x alma", [Rule("(?<= )(?=a)", "'")])
    assert (result.text, result.original(2, 3), result.original(2, 7)) == ("x 'alma", (2, 3), (2, 6))


def test_a_rule_gets_the_work_that_a_later_one_uncovers():
    assert rewrite("e\u200f\u0301", [rules.COMPOSE, rules.INVISIBLES]).text == "é"


def test_rules_that_never_settle_still_end():
    assert set(rewrite("a", [Rule("a", "aa")]).text) == {"a"}


@given(st.text("abc \u200f", max_size=30))
def test_an_untouched_character_maps_to_itself(text):
    result = rewrite(text, [rules.INVISIBLES, Rule("a", "xyz"), Rule("b+", "B")])
    places = [result.original(index, index + 1) for index, kept in enumerate(result.text) if kept == "c"]
    assert places == [(index, index + 1) for index, typed in enumerate(text) if typed == "c"]
