"""A page's text, with the place on the page of each of its characters."""

from dataclasses import dataclass, field
from itertools import groupby

from lowres_ner.plugin import Language
from lowres_ner_documents import quality
from lowres_ner_documents.layout.glyphs import Glyph, Place
from lowres_ner_documents.layout.lines import Line
from lowres_ner_documents.layout.paragraphs import find_paragraphs
from lowres_ner_documents.layout.tables import find_tables


@dataclass
class PageText:
    """`places` has one entry for each character, which is None for a space or a line's end."""

    text: str = ""
    places: list[Place | None] = field(default_factory=list)
    tables: list[list[list[list[int]]]] = field(default_factory=list)

    def __add__(self, other: "PageText") -> "PageText":
        if not (self.text and other.text):
            return self if self.text else other
        shift = len(self.text) + 1
        moved = [[[[start + shift, end + shift] for start, end in row] for row in table] for table in other.tables]
        return PageText(f"{self.text}\n{other.text}", [*self.places, None, *other.places], self.tables + moved)


def page_text(lines: list[Line], language: Language) -> PageText:
    """The lines as text, a paragraph a line."""
    texts: list[str] = []
    places: list[Place | None] = []
    cells = []
    for paragraph in find_paragraphs(lines):
        start = len(places)
        for is_space, glyphs in groupby(paragraph.glyphs, lambda glyph: glyph.text == " "):
            text, where = (" ", [None]) if is_space else _word(list(glyphs), language)
            texts.append(text)
            places += where
        cells.append((paragraph, [start, len(places)]))
        texts.append("\n")
        places.append(None)
    return PageText(quality.mark_unreadable("".join(texts[:-1])), places[:-1], find_tables(cells))


def _word(glyphs: list[Glyph], language: Language) -> tuple[str, list[Place | None]]:
    drawn = "".join(glyph.text for glyph in glyphs)
    text = quality.plain_letters(drawn, language)
    if len(text) == len(drawn) == len(glyphs):
        return text, [glyph.place for glyph in glyphs]
    sizes = [len(quality.plain_letters(glyph.text, language)) for glyph in glyphs]
    if sum(sizes) == len(text):
        return text, [glyph.place for glyph, size in zip(glyphs, sizes, strict=True) for _ in range(size)]
    # Which glyph gave which letter is not known, so hiding one letter hides the word.
    return text, [Place.around(glyph.place for glyph in glyphs)] * len(text)
