"""Label maps: renaming, merging and dropping entity types."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from lowres_ner.corpus.arguments import listed
from lowres_ner.errors import UsageError, unknown
from lowres_ner.plugin import quote
from lowres_ner.text import Document

LabelMap = Mapping[str, str | None]
"""The new name of each old type, or None to drop it."""
LabelMapLike = LabelMap | str | Iterable[str] | None


def parse_label_map(given: LabelMapLike) -> LabelMap:
    """A label map from a mapping, or from pairs such as "PERSON=PER". "MISC=" and "MISC=O" drop that type."""
    pairs: Iterable[tuple[str, str | None]]
    if isinstance(given, Mapping):
        pairs = given.items()
    else:
        texts: list[str] = listed(given or ())
        pairs = [_pair(pair) for text in texts for pair in text.split(",")]
    found: dict[str, str | None] = {}
    for old, new in pairs:
        new = None if new in ("", "O") else new
        if found.setdefault(old, new) != new:
            raise UsageError(f"--map gives the type {quote(old)} two new names. Keep one.")
    return found


def _pair(text: str) -> tuple[str, str]:
    old, sign, new = map(str.strip, text.partition("="))
    if not (old and sign) or "=" in new:
        raise UsageError(f"--map is {quote(text)}. Write it as OLD=NEW, or as OLD= to drop a type.")
    return old, new


def refuse_unused(label_map: LabelMap, labels: Collection[str]) -> None:
    """Stop if the map renames a type that is not among these, which is most likely a misspelling."""
    for old in label_map:
        if old not in labels:
            raise unknown("type in --map", old, labels)


def relabel(document: Document, label_map: LabelMap) -> Document:
    """The document with its types renamed, each once, so that two types can be swapped."""
    if not any(span.label in label_map for span in document.entities):
        return document
    labels = (label_map.get(span.label, span.label) for span in document.entities)
    spans = (replace(span, label=label) for span, label in zip(document.entities, labels, strict=True) if label)
    return document.with_entities(dict.fromkeys(spans))


def relabelled(documents: Iterable[Document], label_map: LabelMap) -> Iterator[Document]:
    """Each document relabelled. After the last, an error if the map names a type that none had."""
    labels: set[str] = set()
    for document in documents:
        labels.update(span.label for span in document.entities)
        yield relabel(document, label_map)
    refuse_unused(label_map, labels)
