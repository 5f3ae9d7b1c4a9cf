from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lowres_ner.encoding.decoding import decode, softmax
from lowres_ner.text import Span, Words, tag_names, tags_to_spans

LABELS = ["PER", "LOC"]
TAGS = tag_names(LABELS)


def words(count):
    return Words(["w"] * count, list(range(count)), list(range(1, count + 1)))


def by_enumeration(probabilities):
    count, total, chances = len(probabilities), 0, Counter()
    for path in product(range(len(TAGS)), repeat=count):
        tags = [TAGS[tag] for tag in path]
        if all(after[0] != "I" or before[2:] == after[2:] for before, after in pairwise(["O", *tags])):
            weight = probabilities[range(count), path].prod()
            total += weight
            chances.update(dict.fromkeys(tags_to_spans(tags, range(count), range(1, count + 1)), weight))
    return {span: weight / total for span, weight in chances.items()}


@given(st.integers(0, 10_000), st.lists(st.integers(1, 5), min_size=1, max_size=3))
def test_scores_are_span_probabilities_among_legal_sequences_of_each_passage(seed, lengths):
    probabilities = softmax(2 * np.random.default_rng(seed).normal(size=(sum(lengths), len(TAGS))))
    found = decode(probabilities, [words(length) for length in lengths], LABELS, threshold=0)
    for spans, own in zip(found, np.split(probabilities, np.cumsum(lengths)[:-1]), strict=True):
        chances = by_enumeration(own)
        assert [span.score for span in spans] == pytest.approx([chances[span] for span in spans], abs=1e-4)
        assert {span for span, chance in chances.items() if chance > 2 / 3} <= set(spans)
        assert all(before.end <= after.start for before, after in pairwise(spans))


def test_a_span_with_a_doubtful_edge_falls_under_the_threshold():
    sure, outside, doubtful = [0, 1, 0, 0, 0], [1, 0, 0, 0, 0], [0.45, 0, 0.55, 0, 0]
    probabilities = np.array([sure, sure, outside, sure, doubtful])
    neighbours = [Span(0, 1, "PER"), Span(1, 2, "PER")]
    assert decode(probabilities, [words(5)], LABELS, 0.5) == [[*neighbours, Span(3, 5, "PER")]]
    assert decode(probabilities, [words(5)], LABELS, 0.6) == [neighbours]


def test_a_text_with_no_entity_gives_none():
    assert decode(np.array([[1.0, 0, 0, 0, 0]]), [words(1)], LABELS, 0) == [[]]


def test_the_likeliest_span_wins_over_the_likeliest_tags():
    rows = np.array([[0.65, 0.35, 0], [0.15, 0.2, 0.65], [0, 0.4, 0.6]])
    chances = by_enumeration(np.pad(rows, ((0, 0), (0, 2))))
    (found,) = decode(rows, [words(3)], ["PER"], 0)
    assert max(chances, key=chances.get) in found
    assert max(span.score for span in found) == pytest.approx(0.47, abs=0.01)


@given(st.integers(0, 10_000))
def test_no_span_is_less_likely_than_one_that_could_take_its_place(seed):
    probabilities = softmax(1.5 * np.random.default_rng(seed).normal(size=(4, len(TAGS))))
    (found,), chances = decode(probabilities, [words(4)], LABELS, 0), by_enumeration(probabilities)
    (by_tags,) = decode(probabilities, [words(4)], LABELS, 0, refine=False)

    def overlaps(one, other):
        return one.start < other.end and other.start < one.end

    for span in set(found) & set(by_tags):
        others = [other for other in found if other != span]
        free = [own for own in chances if overlaps(own, span) and not any(overlaps(own, other) for other in others)]
        assert chances[span] >= max(map(chances.get, free)) - 1e-3
