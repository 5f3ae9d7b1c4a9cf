"""The redactor: a tagger, rules for what it misses, and placeholders."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from lowres_ner.corpus.arguments import listed
from lowres_ner.errors import UsageError, unknown
from lowres_ner.redaction.dates import find_birth_dates
from lowres_ner.redaction.decoding import mark_by_model
from lowres_ner.redaction.names import mark_names, mark_places
from lowres_ner.redaction.numbers import find_digits, find_numbers
from lowres_ner.redaction.placeholders import Hidden, Placeholders, by_name, by_value
from lowres_ner.redaction.repeats import mark_repeats
from lowres_ner.redaction.sheet import Lexicon, Sheet
from lowres_ner.tagging.tagger import Analysis, OnError, Tagger
from lowres_ner.text import Document, Span

_FREE = re.compile(b"\0+")


@dataclass(frozen=True)
class Redaction:
    """`text` is safe to hand on. The rest is not: `hidden` and `doubtful` are spans of `original`.

    `placeholders` has one for each hidden span. Doubtful spans are still in the text.
    """

    text: str
    original: Document
    hidden: Sequence[Span]
    placeholders: Sequence[str]
    doubtful: Sequence[Span]

    def record(self) -> dict[str, Any]:
        """What may be shared as JSON: no id, file name or hidden text."""
        hidden = [{"start": span.start, "end": span.end, "label": span.label} for span in self.hidden]
        return {"text": self.text, "hidden": hidden}


class Redactor:
    """Hides people and places, or else the given `types`, and always numbers, birth dates and addresses."""

    def __init__(self, tagger: Tagger, types: Sequence[str] | None = None) -> None:
        if tagger.manifest.starter:
            raise UsageError(
                "this model was trained on the starter corpus, which is only a demonstration, and would miss "
                "real names. Train one on real labelled text with `lowres-ner run --data`."
            )
        self.tagger, self.types = tagger, _choose_types(tagger, types)
        self._lexicon = Lexicon(tagger.language)
        self._people = [label for label in self.types if tagger.schema[label].person]
        self._places = [label for label in self.types if tagger.schema[label].place]

    def __call__(self, text: str | Document) -> Redaction:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str | Document], *, on_error: OnError | None = None) -> Iterator[Redaction]:
        """One redaction for each text. Consecutive pages of one file share their names and placeholders."""
        for _, pages in groupby(self.tagger.analyse(texts, on_error=on_error), _file_of):
            yield from self.apply(list(pages))

    def apply(self, pages: Sequence[Analysis]) -> list[Redaction]:
        """Redact the analysed parts of one document."""
        sheets = [self._mark(page) for page in pages]
        mark_repeats(sheets, self._lexicon, self.tagger.language.script(self.tagger.script).spaced)
        placeholders = Placeholders(sheet.text for sheet in sheets)
        redactions = []
        for sheet, mentions in zip(sheets, by_name(sheets, self._lexicon, self._people), strict=True):
            private = by_value(sheet.text, [*find_numbers(sheet), *find_birth_dates(sheet, self._lexicon)])
            scanned = by_value(sheet.text, find_digits(sheet)) if sheet.document.meta.get("ocr") else []
            redactions.append(_replace(sheet, [*private, *mentions, *scanned], placeholders))
        return redactions

    def _mark(self, analysis: Analysis) -> Sheet:
        sheet = Sheet(analysis.document, analysis.words, self._lexicon, frozenset(self._people))
        mark_by_model(sheet, analysis, self.tagger.schema, self.types)
        if self._people:
            mark_names(sheet, self._lexicon)
        if self._places:
            mark_places(sheet, self._places[0])
        return sheet


def _choose_types(tagger: Tagger, types: Sequence[str] | None) -> list[str]:
    schema = tagger.schema
    if types is None:
        if not any(kind.person for kind in schema.types):
            raise UsageError(
                "none of this model's types is marked as a person, so names would stay. Say which types to "
                f"hide with --types. It has: {', '.join(schema.labels)}."
            )
        return [kind.name for kind in schema.types if kind.person or kind.place]
    spellings = {label.casefold(): label for label in schema.labels} | {label: label for label in schema.labels}
    types = listed(types)
    for name in types or [""]:
        if name not in spellings and name.casefold() not in spellings:
            raise unknown("type", name, schema.labels)
    return list(dict.fromkeys(spellings.get(name) or spellings[name.casefold()] for name in types))


def _file_of(analysis: Analysis) -> object:
    source = analysis.document.source
    return source.file if source and source.page is not None else object()


def _replace(sheet: Sheet, candidates: Iterable[Hidden], placeholders: Placeholders) -> Redaction:
    """Where candidates overlap, the earlier keeps the shared characters and the later keeps the rest."""
    text, taken, chosen = sheet.text, bytearray(len(sheet.text)), []
    for span, identity in candidates:
        for free in list(_FREE.finditer(taken, span.start, span.end)):
            start, end = free.span()
            if (start, end) == (span.start, span.end) or any(map(str.isalnum, text[start:end])):
                start += len(text[start:end]) - len(text[start:end].lstrip())
                end = start + len(text[start:end].rstrip())
                chosen.append(Hidden(replace(span, start=start, end=end), identity))
                taken[start:end] = b"\1" * (end - start)
    chosen.sort()
    names = [placeholders(hidden) for hidden in chosen]
    pieces: list[str] = []
    position = 0
    for (span, _), name in zip(chosen, names, strict=True):
        pieces += text[position : span.start], name
        position = span.end
    doubts = ((sheet.words.starts[index], sheet.words.ends[index]) for index in sorted(sheet.doubts))
    doubtful = [Span(start, end, "?") for start, end in doubts if not any(taken[start:end])]
    original = sheet.document.with_entities(span for span, _ in chosen)
    return Redaction(
        "".join(pieces) + text[position:],
        original,
        original.entities,
        names,
        original.with_entities(doubtful).entities,
    )
