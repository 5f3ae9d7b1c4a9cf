"""The parts of a text that lie between marker phrases, such as a judgment's account of the facts."""

import logging
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import regex

from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Language
from lowres_ner.text import Document, Offsets

log = logging.getLogger("lowres_ner")
# Typed text often lacks the space after a full stop, and an item's number may come before the first word.
_SENTENCE_START = regex.compile(r"(?V1)(?<=(?:^|[\n\r\f\p{Terminal_Punctuation}--[,،、，]])\P{L}{0,200})")
_LEADS_IN = regex.compile(r"(?:\p{Zs}++[\p{L}\p{M}]++){0,2}\p{Zs}*+[:：]")


@dataclass(frozen=True)
class Section:
    name: str
    starts: Sequence[str]
    ends: Sequence[str]
    language: Language
    users_ends: bool = False

    @classmethod
    def named(cls, name: str, starts: Sequence[str], ends: Sequence[str], language: Language) -> "Section":
        """The language's section of this name, with the user's markers in place of its own."""
        own_starts, own_ends = language.sections.get(name.lower(), ((), ()))
        if not (starts or own_starts):
            raise UsageError(
                f'{language.name} has no markers for the section "{name}" '
                f"(it has: {', '.join(language.sections) or 'none'}). Give them with --start and --end."
            )
        for marker in (*starts, *ends):
            if not _Letters(marker, language).text:
                raise UsageError(f'the marker "{marker}" holds no word. Give a phrase from the text.')
        return cls(name, starts or own_starts, ends or own_ends, language, bool(ends))

    def of(self, pages: Sequence[Document]) -> list[Document]:
        """What each page holds of the section, without the markers. It may run over pages, and recur."""
        text = "\n".join(page.text for page in pages)
        stretches = list(self._stretches(text, pages[-1]))
        parts = []
        for page, offset in zip(pages, accumulate((len(p.text) + 1 for p in pages), initial=0), strict=False):
            for start, end in stretches:
                start, end = max(start - offset, 0), min(end - offset, len(page.text))
                if start < end and page.text[start:end].strip():
                    parts.append(self._part(page, start, end))
        if not parts:
            source = pages[0].source
            raise DataError(
                f'no "{self.name}" section was found: no text follows any of {", ".join(self.starts)}. '
                "Give this file's own phrases with --start and --end.",
                source and replace(source, page=None),
            )
        return parts

    def _stretches(self, text: str, last: Document) -> Iterator[Offsets]:
        letters = _Letters(text, self.language)
        anywhere = letters.find(self.ends)
        headings = set(letters.find([marker for marker in self.ends if _is_heading(marker)]))
        # "He confessed the above facts" still belongs to the facts.
        ends = [
            (start, end)
            for start, end in anywhere
            if (start, end) in headings or _SENTENCE_START.match(text, start) or _LEADS_IN.match(text, end)
        ]
        if self.users_ends and not ends:
            ends = anywhere
        place = 0
        for begins, start in letters.find(self.starts):
            if begins < place:
                continue
            following = bisect_left(ends, (start, 0))
            if following == len(ends) and self.ends:
                log.warning('%s: no end marker follows, so "%s" runs to the end.', last.source, self.name)
            place = ends[following][0] if following < len(ends) else len(text)
            first, last_letter = self.language.trim(text, start, place)
            if first < last_letter:
                yield first, place

    def _part(self, page: Document, start: int, end: int) -> Document:
        end = start + len(page.text[start:end].rstrip())
        entities = [
            replace(span, start=span.start - start, end=span.end - start)
            for span in page.entities
            if start <= span.start and span.end <= end
        ]
        meta = {**page.meta, "section": self.name, "offset": start}
        return Document(page.text[start:end], entities, page.id, meta, page.source)


def _is_heading(marker: str) -> bool:
    """A heading in capitals is a marker, while the same word in a sentence is not."""
    return marker.isupper() or any(word.isupper() for word in marker.split() if len(word) > 1)


class _Letters:
    """A text's normalised words run together, so that spacing, line breaks and punctuation hide no marker."""

    def __init__(self, text: str, language: Language) -> None:
        self.language, words = language, language.words(text)
        kept = [n for n, form in enumerate(words.forms) if any(map(str.isalnum, form))]
        self.forms = [words.forms[n] for n in kept]
        self.offsets = [(words.starts[n], words.ends[n]) for n in kept]
        self.text = "".join(self.forms)

    def find(self, markers: Sequence[str]) -> list[Offsets]:
        """Each match in the original text, in order. A marker's last word may carry a suffix."""
        found = []
        for marker in markers:
            fold: Callable[[str], str] = str if _is_heading(marker) else str.casefold
            forms = list(map(fold, self.forms))
            text, places = "".join(forms), list(accumulate(map(len, forms), initial=0))
            wanted = fold(_Letters(marker, self.language).text)
            at = text.find(wanted)
            while at >= 0:
                first, after = bisect_left(places, at), bisect_left(places, at + len(wanted))
                if places[first] == at:
                    found.append((self.offsets[first][0], self.offsets[after - 1][1]))
                at = text.find(wanted, at + 1)
        return sorted(found, key=lambda match: (match[0], -match[1]))
