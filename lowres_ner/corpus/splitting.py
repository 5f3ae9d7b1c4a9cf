"""Dividing a corpus: seeded, balanced by type, with duplicates kept together.

Published scores rest on these parts, so a change here must leave them as they are.
"""

import hashlib
import unicodedata
from collections import Counter
from collections.abc import Sequence

import regex

from lowres_ner.errors import DataError
from lowres_ner.text import Document

_UNSEEN = regex.compile(r"[\s\p{Cf}\N{ARABIC TATWEEL}]+")


def text_key(text: str) -> str:
    """What duplicates share: the text without case, spacing, invisible marks and presentation forms."""
    return _UNSEEN.sub("", unicodedata.normalize("NFKC", text).casefold())


def divide(documents: Sequence[Document], shares: Sequence[float], seed: int = 0) -> list[list[Document]]:
    """Parts of about these relative sizes, each in the corpus's order. Only a share of 0 gets nothing.

    Each group of duplicates goes to the part that has the least of its rarest type, for that part's share.
    """
    keys = [text_key(document.text) for document in documents]
    sizes = Counter(keys)
    types: dict[str, Counter[str]] = {key: Counter() for key in sizes}
    totals: Counter[str] = Counter()
    for key, document in zip(keys, documents, strict=True):
        # Records with no entity are balanced as if that were a type.
        labels = [span.label for span in document.entities] or [""]
        types[key].update(labels)
        totals.update(labels)
    parts = [part for part, share in enumerate(shares) if share > 0]
    if len(sizes) < len(parts):
        raise DataError(
            f"{len(sizes)} different record(s) cannot be split into {len(parts)} parts. Label more.",
            documents[0].source.file if documents and documents[0].source else None,
        )
    room = {part: max(1, round(len(keys) * shares[part] / sum(shares))) for part in parts}
    room[max(parts, key=shares.__getitem__)] += len(keys) - sum(room.values())
    rarest = {key: min((totals[label], label) for label in held) for key, held in types.items()}

    def turn(key: str) -> tuple[object, ...]:
        # Duplicates go first, while every part still has room for them.
        return sizes[key] == 1, rarest[key], hashlib.sha256(f"{seed}:{key}".encode()).digest()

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
    divided: list[list[Document]] = [[] for _ in shares]
    for key, document in zip(keys, documents, strict=True):
        divided[home[key]].append(document)
    return divided
