import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import f1_score
from seqeval.scheme import IOB2

from lowres_ner.errors import DataError
from lowres_ner.plugin import registry
from lowres_ner.scoring.analysis import analyse
from lowres_ner.scoring.scores import f1_by_threshold, score
from lowres_ner.text import Document, Span, spans_to_tags

TEXT = "abcdefghijkl"
LABELS = ["PER", "WORK-OF-ART", "-PER", "micro avg"]
spans = st.lists(
    st.builds(
        lambda start, size, label: Span(start, start + size, label),
        st.integers(0, 8),
        st.integers(1, 4),
        st.sampled_from(LABELS),
    ),
    max_size=6,
)


def judged(text, gold, predicted, tokens=None, language=None, train=None):
    truth = Document(text, [Span(*span) for span in gold], tokens=tokens)
    return analyse([truth], [Document(text, [Span(*span) for span in predicted])], language, train)


@given(st.lists(st.tuples(spans, spans), min_size=1, max_size=3))
def test_every_span_counts_once_even_when_spans_overlap_or_repeat(records):
    gold, predicted = ([Document(TEXT, record[side]) for record in records] for side in (0, 1))
    correct = sum((Counter(truth) & Counter(guess)).total() for truth, guess in records)
    truths, guesses = (sum(len(record[side]) for record in records) for side in (0, 1))
    result = json.loads(json.dumps(analyse(gold, predicted, None)))
    errors = result["errors"]
    assert result["f1"] == pytest.approx(2 * correct / max(1, truths + guesses))
    assert result["support"] == truths == correct + errors["boundary"] + errors["type"] + errors["missed"]
    assert guesses == correct + errors["boundary"] + errors["type"] + errors["spurious"]


@given(spans, spans)
def test_a_corpus_in_tokens_scores_as_seqeval_scores_its_tags(gold, predicted):
    starts, ends = range(len(TEXT)), range(1, len(TEXT) + 1)
    documents, tags = [], []
    for side in (gold, predicted):
        flat = {Span(0, 1, "X"), *(span for span in side if span.label in LABELS[:2])}
        row, lost = spans_to_tags(flat, starts, ends)
        tags.append([row])
        documents.append([Document(TEXT, flat - set(lost), tokens=list(zip(starts, ends, strict=True)))])
    for on_tokens in (False, True):
        scores = score(*documents, None, on_tokens=on_tokens)
        for key, average in (("f1", "micro"), ("macro_f1", "macro")):
            reference = f1_score(*tags, mode="strict", scheme=IOB2, average=average, zero_division=0)
            assert scores[key] == pytest.approx(reference)


@pytest.mark.parametrize(
    ("tokens", "gold", "predicted", "exact", "on_tokens"),
    [
        ("ཟ་ཧོར་|དུ", "ཟ་ཧོར་", "ཟ", 0, 1),
        ("ཟ་ཧོར་|དུ", "ཟ་ཧོར་", "ཟ་ཧོར", 1, 1),
        ("ཟ་ཧོར།", "ཟ་ཧོར།", "ཟ་ཧོར", 1, 1),
        ("མི་ལ|ས་", "མི་ལ", "མི་ལས", 0, 0),
        ("在|北京市", "北京市", "北京", 0, 1),
        ("in |Lhasa,", "Lhasa,", "Lhasa", 1, 1),
        ("in |(«Lhasa»),", "(«Lhasa»),", "Lhasa", 1, 1),
        ("Brasil |S.A.,", "Brasil S.A.,", "Brasil S.A.", 1, 1),
        ("Brasil |S.A.", "Brasil S.A.", "Brasil S.A", 0, 1),
        ("in |Lhasa's", "Lhasa's", "Lhasa", 0, 1),
        ("up |50%", "50%", "50", 0, 1),
        ("to |Ali**", "Ali**", "Ali", 0, 1),
        ("in |Lhasa|,", "Lhasa", "Lhasa,", 0, 0),
        ("at |Yahoo|!", "Yahoo!", "Yahoo", 0, 0),
        ("at |«|Tuya|»", "«Tuya»", "Tuya", 0, 0),
    ],
)
def test_the_exact_score_forgives_only_punctuation_glued_to_a_token(tokens, gold, predicted, exact, on_tokens):
    text, edges = "", []
    for token in tokens.split("|"):
        edges.append((len(text), len(text) + len(token.rstrip())))
        text += token
    sides = ([(text.index(part), text.index(part) + len(part), "X")] for part in (gold, predicted))
    result = judged(text, *sides, edges, registry.languages["und"])
    assert (result["f1"], result["token_f1"], result["errors"]["boundary"]) == (exact, on_tokens, 1 - exact)


def test_a_record_says_nothing_of_types_that_were_not_labelled_in_it():
    gold = Document("Dolma Lhasa", [Span(0, 5, "PER")], types=frozenset({"PER"}))
    assert score([gold], [Document(gold.text, [Span(0, 5, "PER"), Span(6, 11, "LOC")])], None)["f1"] == 1


@given(spans, spans, st.lists(st.sampled_from([0.2, 0.5, 0.9]), min_size=6, max_size=6))
def test_a_sweep_of_thresholds_scores_as_each_alone(gold, predicted, confidences):
    truth, thresholds = [Document(TEXT, gold)], [0, 0.2, 0.6, 0.9]
    guesses = [Span(s.start, s.end, s.label, value) for s, value in zip(gold + predicted, confidences, strict=False)]
    alone = [score(truth, [Document(TEXT, [s for s in guesses if s.score > least])], None) for least in thresholds]
    assert f1_by_threshold(truth, [Document(TEXT, guesses)], None, thresholds) == [own["f1"] for own in alone]


@pytest.mark.parametrize("second", ["PER", "LOC"])
def test_a_second_prediction_in_one_token_is_an_error(second):
    result = judged("Ali,Veli", [(0, 8, "PER")], [(0, 3, "PER"), (4, 8, second)], [(0, 8)])
    assert (result["tokens"]["precision"], result["tokens"]["recall"], result["f1"]) == (0.5, 1, 0)


def test_a_prediction_between_tokens_is_an_error():
    assert judged("a  b", [], [(1, 3, "PER")], [(0, 1), (3, 4)])["errors"]["spurious"] == 1


def test_without_tokens_the_exact_score_forgives_only_blanks():
    def f1(text, gold, predicted):
        result = judged(text, [(*gold, "X")], [(*predicted, "X")], language=registry.languages["und"])
        return result["f1"], result["token_f1"]

    assert f1("in Lhasa, now", (3, 8), (2, 8)) == f1("ཟ་ཧོར་དུ", (0, 6), (0, 5)) == (1, 1)
    assert f1("in Lhasa, now", (3, 8), (3, 9)) == f1("Brasil S.A. now", (0, 11), (0, 10)) == (0, 1)
    assert f1("up 50% now", (3, 6), (3, 5)) == (0, 0)


def test_errors_have_kinds_and_a_place_in_the_confusion_matrix():
    gold = [(0, 1, "A"), (2, 4, "A"), (5, 6, "A"), (7, 8, "B")]
    result = judged(TEXT, gold, [(0, 1, "A"), (2, 3, "A"), (5, 6, "B"), (9, 10, "A")])
    assert result["errors"] == {"boundary": 1, "type": 1, "missed": 1, "spurious": 1}
    assert (result["f1"], result["overlap"]["f1"]) == (0.25, 0.5)
    assert result["errors_by_type"]["A"] == {"correct": 1, "boundary": 1, "type": 1, "missed": 0, "spurious": 1}
    assert result["confusion"] == {
        "A": {"A": 2, "B": 1, "O": 0},
        "B": {"A": 0, "B": 0, "O": 1},
        "O": {"A": 1, "B": 0, "O": 0},
    }


def test_one_long_prediction_overlaps_only_one_gold_entity():
    assert judged(TEXT, [(0, 2, "A"), (4, 6, "A")], [(0, 6, "A")])["overlap"]["recall"] == 0.5


def test_unseen_scores_leave_out_what_training_held_in_any_case_or_punctuation():
    train = [Document("DOLMA,", [Span(0, 6, "PER")], tokens=[(0, 6)])]
    gold = [(0, 5, "PER"), (6, 11, "PER"), (12, 17, "PER")]
    result = judged("Dolma Tashi Nyima", gold, gold[:2], language=registry.languages["und"], train=train)
    assert result["unseen"] == {"precision": 1, "recall": 0.5, "f1": 2 / 3, "support": 2}


def test_no_records_or_no_entities_score_zero():
    assert analyse([], [], None)["f1"] == judged("a", [], [])["f1"] == 0


@pytest.mark.parametrize("predicted", [[], [Document("b")]])
def test_other_records_are_refused(predicted):
    with pytest.raises(DataError):
        score([Document("a")], predicted, None)


def test_a_record_with_hundreds_of_entities_counts_each_once():
    gold = [(3 * n, 3 * n + 2, "PER") for n in range(300)]
    predicted = [(start, end - (start % 4 == 0), label) for start, end, label in gold[:200]]
    scores = judged("ab " * 300, gold, predicted)
    assert (scores["precision"], scores["recall"], scores["support"]) == (0.75, 0.5, 300)
