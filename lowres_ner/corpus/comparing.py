"""Setting two annotations of the same texts side by side."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language
from lowres_ner.scoring.aligning import trim
from lowres_ner.scoring.scores import rates
from lowres_ner.text import Document, Span

Spans = list[tuple[Span, Span]]


def pair_up(
    a: Sequence[Document], b: Sequence[Document]
) -> tuple[list[tuple[Document, Document]], list[Document], list[Document]]:
    """The records with one text, spacing aside, and those of each side that are left."""
    waiting: defaultdict[str, deque[Document]] = defaultdict(deque)
    for document in b:
        waiting["".join(document.text.split())].append(document)
    pairs, alone = [], []
    for document in a:
        if partners := waiting["".join(document.text.split())]:
            pairs.append((document, partners.popleft()))
        else:
            alone.append(document)
    return pairs, alone, [document for left in waiting.values() for document in left]


def _spacing_aside(document: Document, language: Language | None) -> Spans:
    """Each span at offsets that count no whitespace, beside itself, so that tokenised text compares too."""
    before = [0, *accumulate(not character.isspace() for character in document.text)]
    edges = (trim(document.text, span.start, span.end, language) for span in document.entities)
    return [
        (Span(before[start], before[end], span.label), span)
        for (start, end), span in zip(edges, document.entities, strict=True)
    ]


def _unconfirmed(own: Spans, other: Spans) -> Spans:
    offered = Counter(key for key, _ in other)
    left = []
    for key, span in own:
        offered[key] -= 1
        if offered[key] < 0:
            left.append((key, span))
    return sorted(left)


def _differences(a: Spans, b: Spans) -> Iterator[tuple[str, Span | None, Span | None]]:
    """Two spans that overlap are one disagreement."""
    others = deque(b)
    for key, span in a:
        while others and others[0][0].end <= key.start:
            yield "only-b", None, others.popleft()[1]
        if others and others[0][0].start < key.end:
            rival, theirs = others.popleft()
            same_edges = (rival.start, rival.end) == (key.start, key.end)
            yield (
                "type" if same_edges else "edges" if rival.label == key.label else "type-and-edges",
                span,
                theirs,
            )
        else:
            yield "only-a", span, None
    yield from (("only-b", None, span) for _, span in others)


def _side(document: Document, span: Span | None) -> dict[str, Any]:
    entity = span and {"start": span.start, "end": span.end, "label": span.label, "text": span.text}
    return {"source": str(document.source), "entity": entity}


def _agreement(confirmed: int, in_a: int, in_b: int) -> dict[str, Any]:
    scores = rates(confirmed, in_a, in_b)
    rate = scores["recall"] if in_a else None
    return {"a": in_a, "b": in_b, "confirmed": confirmed, "matching_rate": rate, "f1": scores["f1"]}


def compare_documents(a: Sequence[Document], b: Sequence[Document], language: Language | None) -> dict[str, Any]:
    pairs, only_a, only_b = pair_up(a, b)
    if not pairs:
        raise DataError("the two share no text. Name two annotations of the same texts.")
    in_a, in_b = (Counter(span.label for pair in pairs for span in pair[side].entities) for side in (0, 1))
    confirmed, differences = in_a.copy(), []
    for first, second in pairs:
        ours, theirs = _spacing_aside(first, language), _spacing_aside(second, language)
        missed = _unconfirmed(ours, theirs)
        confirmed.subtract(span.label for _, span in missed)
        differences += [
            {"kind": kind, "a": _side(first, one), "b": _side(second, other)}
            for kind, one, other in _differences(missed, _unconfirmed(theirs, ours))
        ]
    return {
        "records": len(pairs),
        **_agreement(confirmed.total(), in_a.total(), in_b.total()),
        "per_type": {t: _agreement(confirmed[t], in_a[t], in_b[t]) for t in sorted(in_a | in_b)},
        "differences": differences,
        "unpaired": {"a": [str(d.source) for d in only_a], "b": [str(d.source) for d in only_b]},
    }
