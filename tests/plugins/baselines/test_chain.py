from itertools import pairwise, product

import numpy as np
import pytest

from lowres_ner_baselines.chain import log_marginals, posterior


def test_forward_backward_equals_summing_over_every_path():
    random = np.random.default_rng(0)
    lengths = [2, 4, 1, 4, 3]
    emissions = random.normal(size=(sum(lengths), 3)).astype(np.float32)
    transitions = random.normal(size=(3, 3)).astype(np.float32)
    marginals, expected, log_total = np.zeros(emissions.shape), np.zeros((3, 3)), 0.0
    for start, end in pairwise([0, *np.cumsum(lengths)]):
        paths = np.array(list(product(range(3), repeat=end - start)))
        words = np.arange(start, end)
        weights = np.exp(emissions[words, paths].sum(1) + transitions[paths[:, :-1], paths[:, 1:]].sum(1))
        log_total += np.log(weights.sum())
        for path, share in zip(paths, weights / weights.sum(), strict=True):
            marginals[words, path] += share
            np.add.at(expected, (path[:-1], path[1:]), share)
    found = posterior(emissions, lengths, transitions)
    assert found.marginals == pytest.approx(marginals, abs=1e-5)
    assert found.transitions == pytest.approx(expected, abs=1e-5)
    assert found.log_total == pytest.approx(log_total, abs=1e-4)


def test_a_long_sure_passage_does_not_overflow():
    emissions = np.tile(np.float32([500, -500]), (3000, 1))
    scores = log_marginals(emissions, [3000], np.float32([[9, -9], [-9, 9]]))
    assert np.isfinite(scores).all()
    assert scores[:, 0] == pytest.approx(0, abs=1e-5)
