"""Giving new sentences their parts, so that a source document stays in one wherever a test share is left."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

SHARE = 0.1
# A part takes no document that would bring it over this share of the project.
LARGEST_SHARES = {"test": 0.25, "valid": 0.15}
LEAST_TEST_SHARE = 0.05


def draw(name: str) -> int:
    """A place in a random order that depends on nothing but the name."""
    return int.from_bytes(hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=6).digest())


def assign_parts(levels: Sequence[Sequence[str]], held: Mapping[str, int]) -> tuple[list[str], int]:
    """A part for each sentence, and the number of the level whose groups stay whole.

    Args:
        levels: Ways to group the sentences, the coarsest first. Each names every sentence's group.
        held: How many sentences each part of the project has already.
    """
    parts: list[str] = []
    for number, groups in enumerate(levels):
        parts = _by_group(groups, held)
        if held.get("test", 0) + parts.count("test") >= LEAST_TEST_SHARE * (sum(held.values()) + len(parts)):
            return parts, number
    return parts, len(levels) - 1


def _by_group(groups: Sequence[str], held: Mapping[str, int]) -> list[str]:
    sizes, counts = Counter(groups), Counter(held)
    total = counts.total() + len(groups)
    home: defaultdict[str, str] = defaultdict(lambda: "train")
    for group in sorted(sizes, key=lambda name: draw(f"part {name}")):
        for part, largest in LARGEST_SHARES.items():
            if counts[part] < SHARE * total and counts[part] + sizes[group] <= largest * total:
                home[group] = part
                counts[part] += sizes[group]
                break
    return [home[group] for group in groups]
