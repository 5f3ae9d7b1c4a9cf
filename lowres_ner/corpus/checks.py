"""The checks of a corpus. Each takes its parts by name and yields findings."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import regex
from rapidfuzz.distance import OSA

from lowres_ner.corpus.same_text import text_key
from lowres_ner.plugin import Finding, Language, quote, registry
from lowres_ner.plugin.findings import Level
from lowres_ner.text import Document, Source, Span, Words

Parts = Mapping[str, Sequence[Document]]
Check = Callable[[Parts, Language], Iterator[Finding]]
RARE = 5
_COMMON_TYPES_COMPARED = 200

_BROKEN = {
    "a replacement character, where bytes were lost": regex.compile("\N{REPLACEMENT CHARACTER}"),
    "question marks in place of words, from an encoding that lacks its letters": regex.compile(
        r"(?<![\w?])\?{2,} \?{2,} \?{2,}"
    ),
    "a private-use character, probably of a legacy font": regex.compile(r"\p{Co}"),
    "a control character": regex.compile(r"[\x00-\x08\x0e-\x1f\x7f]"),
    "UTF-8 that was read as a Western encoding": regex.compile(
        r"(?:[Â-ß][\x80-¿€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]){2}|(?:[à-ï][\x80-¿€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]{2}){2}"
    ),
}
# A brand name glued to a word is ordinary in Arabic script, but a Latin letter inside a word is not.
_MIXED_WORD = regex.compile(
    r"(?V1)\p{Latin}[\p{Cyrillic}&&\p{L}]|[\p{Cyrillic}&&\p{L}][\p{Latin}\p{Arabic}&&\p{L}]"
    r"|[\p{Arabic}&&\p{L}](?:\p{Cyrillic}|\p{Latin}[\p{Arabic}&&\p{L}])"
)


def _documents(parts: Parts) -> Iterator[Document]:
    return (document for part in parts.values() for document in part)


def _name(span: Span) -> str:
    return f"the {span.label} span {quote(span.text)} ({span.start}-{span.end})"


def _around(text: str, position: int) -> str:
    return quote(text[max(0, position - 10) : position + 12])


def no_entities(parts: Parts, language: Language) -> Iterator[Finding]:
    for name, part in parts.items():
        if part and not any(document.entities for document in part):
            where = part[0].source and Source(part[0].source.file)
            level: Level = "error" if name == "train" or len(parts) == 1 else "warning"
            yield Finding(level, "no-entities", f'the part "{name}" has no entity. Label some.', where)


def repeated_texts(parts: Parts, language: Language) -> Iterator[Finding]:
    """Records that two parts share, and texts that are labelled in two ways."""
    seen: dict[str, tuple[str, Document]] = {}
    for name, part in parts.items():
        for document in part:
            key = text_key(document.text)
            home, first = seen.setdefault(key, (name, document))
            if first is document and home == name:
                continue
            if home != name:
                message = f"this {name} record is also in {home}, at {first.source}. That flatters scores."
                yield Finding("warning", "shared-record", message, document.source)
            own, other = (Counter((s.label, text_key(s.text)) for s in d.entities) for d in (document, first))
            if own != other or (document.text == first.text and document.entities != first.entities):
                odd = min(set(document.entities) ^ set(first.entities), default=None)
                detail = f": only one has {_name(odd)}" if odd else ""
                message = f"this text is labelled another way at {first.source}{detail}."
                yield Finding("warning", "conflicting-labels", message, document.source)


def _misspelling_of(label: str, counts: Counter[str], common: Sequence[str]) -> str | None:
    for other in common:
        if (counts[other], label) <= (counts[label], other):
            continue
        own, theirs = label.casefold(), other.casefold()
        rare = counts[label] < RARE or 20 * counts[label] < counts[other]
        near = min(len(own), len(theirs)) > 1 and len(theirs) > 2 and OSA.distance(own, theirs) == 1
        short = min(len(own), len(theirs)) > 2 and (own.startswith(theirs) or theirs.startswith(own))
        if own == theirs or (rare and (near or short)):
            return other
    return None


def odd_types(parts: Parts, language: Language) -> Iterator[Finding]:
    """Types that look misspelt, are too rare to learn, or are missing from the training part."""
    counts: Counter[str] = Counter()
    places: dict[str, Source | None] = {}
    for document in _documents(parts):
        for span in document.entities:
            counts[span.label] += 1
            places.setdefault(span.label, document.source)
    trained = {span.label for document in parts.get("train", ()) for span in document.entities}
    schemas = [set(schema.labels) for schema in registry.schemas.values()]
    common = [label for label, _ in counts.most_common(_COMMON_TYPES_COMPARED)]
    for label, count in sorted(counts.items()):
        start = f"the type {quote(label)} has {count} span(s)"
        other = _misspelling_of(label, counts, common)
        if other and not any({label, other} <= schema for schema in schemas):
            message = f"{start}. Did you mean {quote(other)}, which has {counts[other]}?"
            yield Finding("warning", "misspelt-type", message, places[label])
        elif trained and label not in trained:
            yield Finding("warning", "untrained-type", f"{start}, but none in training.", places[label])
        elif count < RARE:
            yield Finding("warning", "rare-type", f"{start}, too few to learn from.", places[label])


def off_word_edges(parts: Parts, language: Language) -> Iterator[Finding]:
    for document in (document for document in _documents(parts) if document.entities):
        words = language.words(document.text)
        for span in document.entities:
            start, end = language.trim(document.text, span.start, span.end)
            if start >= end:
                message = f"{_name(span)} holds no word, so nothing is learned from it."
                yield Finding("warning", "off-word-edge", message + _which(document), document.source)
            elif cut := [edge for edge in (start, end) if _inside(words, edge)]:
                message = f"{_name(span)} cuts a word in {_around(document.text, cut[0])}. Training widens it."
                yield Finding("warning", "off-word-edge", message + _which(document), document.source)
            elif span.text != span.text.strip():
                message = f"{_name(span)} has a space at its edge. Training trims it."
                yield Finding("note", "edge-space", message + _which(document), document.source)


def _which(document: Document) -> str:
    """A whole export may stand on one line, and then only the id leads to the record."""
    return "" if document.id is None else f" The record's id is {quote(document.id)}."


def _inside(words: Words, position: int) -> bool:
    index = bisect_left(words.starts, position) - 1
    return index >= 0 and position < words.ends[index]


def overlaps(parts: Parts, language: Language) -> Iterator[Finding]:
    for document in _documents(parts):
        furthest = None
        for span in document.entities:
            if furthest and span.start < furthest.end:
                message = f"{_name(span)} overlaps {_name(furthest)}. Training keeps the longer."
                yield Finding("warning", "overlapping-spans", message + _which(document), document.source)
            if not furthest or span.end > furthest.end:
                furthest = span


def model_labels(parts: Parts, language: Language) -> Iterator[Finding]:
    for part in parts.values():
        if scored := [d for d in part if any(span.score is not None for span in d.entities)]:
            message = f"{len(scored)} record(s) have a model's scored spans, perhaps unreviewed."
            yield Finding("warning", "model-labels", message, scored[0].source)


def mixed_scripts(parts: Parts, language: Language) -> Iterator[Finding]:
    scripts = [(document, language.detect_script(document.text)) for document in _documents(parts)]
    counts = Counter(script for _, script in scripts if script)
    main = max(counts, key=counts.__getitem__, default=None)
    if main and not language.generic and main not in (script.code for script in language.scripts):
        message = f"most records are in the script {main}, which is not {language.name}'s. Check --lang."
        yield Finding("error", "wrong-script", message, next(d.source for d, s in scripts if s == main))
    for document, script in scripts:
        if script and script != main:
            message = f"this record is in the script {script}, but most are in {main}."
            yield Finding("warning", "other-script", message, document.source)
        elif found := _MIXED_WORD.search(document.text):
            message = f"a word mixes scripts at {quote(found[0])} in {_around(document.text, found.start())}."
            yield Finding("warning", "mixed-script", message, document.source)


def broken_text(parts: Parts, language: Language) -> Iterator[Finding]:
    for document in _documents(parts):
        if not document.text.strip():
            yield Finding("warning", "empty-record", "this record has no text.", document.source)
        for what, pattern in _BROKEN.items():
            if found := pattern.search(document.text):
                message = f"{_around(document.text, found.start())} has {what}."
                yield Finding("warning", "broken-text", message, document.source)


CHECKS: Sequence[Check] = (
    no_entities,
    repeated_texts,
    odd_types,
    off_word_edges,
    overlaps,
    model_labels,
    mixed_scripts,
    broken_text,
)
