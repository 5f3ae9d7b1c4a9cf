"""Learning longer pieces by merging the commonest neighbours among the encoder's own."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

Pair = tuple[str, str]


def learn_merges(
    spellings: Mapping[tuple[str, ...], int], join: Callable[[str, str], str], min_count: int
) -> Iterator[Pair]:
    """Yield pairs, commonest first, while one occurs `min_count` times. Ties go by spelling."""
    words, weights = [list(word) for word in spellings], list(spellings.values())
    counts: Counter[Pair] = Counter()
    homes: defaultdict[Pair, set[int]] = defaultdict(set)
    for index, word in enumerate(words):
        for pair in pairwise(word):
            counts[pair] += weights[index]
            homes[pair].add(index)
    heap = [(-count, pair) for pair, count in counts.items() if count >= min_count]
    heapq.heapify(heap)
    while heap:
        negated, best = heapq.heappop(heap)
        if counts[best] != -negated:
            continue  # The pair's count has changed since, and a newer entry holds it.
        yield best
        changes: Counter[Pair] = Counter()
        for index in homes.pop(best):
            for pair in pairwise(words[index]):
                changes[pair] -= weights[index]
            words[index] = _merged(words[index], best, join(*best))
            for pair in pairwise(words[index]):
                changes[pair] += weights[index]
                homes[pair].add(index)
        for pair, change in changes.items():
            counts[pair] += change
            if change and counts[pair] >= min_count:
                heapq.heappush(heap, (-counts[pair], pair))


def _merged(word: list[str], pair: Pair, joined: str) -> list[str]:
    result: list[str] = []
    for token in word:
        if result and (result[-1], token) == pair:
            result[-1] = joined
        else:
            result.append(token)
    return result
