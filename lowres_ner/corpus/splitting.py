"""Dividing a corpus into parts. Published scores rest on these parts, so a change here must leave them as they are."""

import hashlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate

from lowres_ner.corpus.grouping import group_keys
from lowres_ner.corpus.same_text import text_key
from lowres_ner.errors import DataError
from lowres_ner.text import Document

# A source with more of the corpus than this cannot be kept in one part.
LARGEST_DOCUMENT = 0.25


def divide(documents: Sequence[Document], shares: Sequence[float], seed: int = 0) -> list[list[Document]]:
    """Parts of about these relative sizes, the first for training, in which a record stays as the corpus grows.

    A hash of each group of records picks its part. A later part that chance left without an entity borrows the
    group that came nearest to it. Only a share of 0 gets nothing.
    """
    keys = group_keys(documents, LARGEST_DOCUMENT)
    draws = {key: int.from_bytes(_hash(key, seed)[:6]) / 2**48 for key in keys}
    first, *later = _parts_to_fill(documents, len(draws), shares)
    edges = list(accumulate(share / sum(shares) for share in shares))
    home = {key: bisect_right(edges[:-1], draw) for key, draw in draws.items()}
    labelled = {key for key, document in zip(keys, documents, strict=True) if document.entities}
    for wanted in (labelled, set(draws)):
        for part in (first, *reversed(later)):
            held = Counter(home[key] for key in wanted)
            spare = [key for key in wanted if held[home[key]] > 1 and (part == first or home[key] == first)]
            if wanted is not labelled:
                spare = spare or [key for key in wanted if held[home[key]] > 1]
            if spare and not held[part]:
                home[(min if part == first else max)(spare, key=draws.__getitem__)] = part
    return _divided(documents, keys, home, shares)


def divide_evenly(
    documents: Sequence[Document], shares: Sequence[float], seed: int = 0, *, by_source: bool = True
) -> list[list[Document]]:
    """Parts of just these relative sizes, balanced by type, as folds need. They all change when the corpus does.

    Each group goes to the part that has the least of its rarest type, for that part's share. Without
    `by_source`, only duplicates are a group.
    """
    if by_source:
        keys = group_keys(documents, min(LARGEST_DOCUMENT, 1 / len(shares)))
    else:
        keys = [text_key(document.text) for document in documents]
    sizes = Counter(keys)
    types: dict[str, Counter[str]] = {key: Counter() for key in sizes}
    totals: Counter[str] = Counter()
    for key, document in zip(keys, documents, strict=True):
        # Records with no entity are balanced as if that were a type.
        labels = [span.label for span in document.entities] or [""]
        types[key].update(labels)
        totals.update(labels)
    parts = _parts_to_fill(documents, len(sizes), shares)
    room = {part: max(1, round(len(keys) * shares[part] / sum(shares))) for part in parts}
    room[max(parts, key=shares.__getitem__)] += len(keys) - sum(room.values())
    rarest = {key: min((totals[label], label) for label in held) for key, held in types.items()}

    def turn(key: str) -> tuple[object, ...]:
        # Duplicates go first, while every part still has room for them.
        return sizes[key] == 1, rarest[key], _hash(key, seed)

    held: dict[int, Counter[str]] = {part: Counter() for part in parts}
    home: dict[str, int] = {}
    for key in sorted(sizes, key=turn):
        label, unused = rarest[key][1], [part for part in parts if not held[part]]
        if len(unused) == len(sizes) - len(home):
            open_parts = unused
        else:
            open_parts = [part for part in parts if room[part] >= sizes[key]] or [max(parts, key=room.__getitem__)]
        _, home[key] = min(((held[p][label] + 0.5) / shares[p], p) for p in open_parts)
        held[home[key]].update(types[key])
        room[home[key]] -= sizes[key]
    return _divided(documents, keys, home, shares)


def _hash(key: str, seed: int) -> bytes:
    return hashlib.sha256(f"{seed}:{key}".encode(errors="surrogatepass")).digest()


def _parts_to_fill(documents: Sequence[Document], groups: int, shares: Sequence[float]) -> list[int]:
    parts = [part for part, share in enumerate(shares) if share > 0]
    if groups < len(parts):
        raise DataError(
            f"{groups} different record(s) cannot be split into {len(parts)} parts. Label more.",
            documents[0].source.file if documents and documents[0].source else None,
        )
    return parts


def _divided(
    documents: Sequence[Document], keys: Sequence[str], home: Mapping[str, int], shares: Sequence[float]
) -> list[list[Document]]:
    divided: list[list[Document]] = [[] for _ in shares]
    for key, document in zip(keys, documents, strict=True):
        divided[home[key]].append(document)
    return divided
