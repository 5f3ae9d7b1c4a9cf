"""Lines to paragraphs: a paragraph's wrapped lines are joined, and a line break stands only between paragraphs."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

import regex

from lowres_ner_documents.layout.bidi import kind, kinds_of, reading_order, unmirror
from lowres_ner_documents.layout.glyphs import Glyph
from lowres_ner_documents.layout.lines import Line

_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\N{TIBETAN MARK SHAD}]")
_BULLET = regex.compile(r"[•●○■▪◆➢\N{REPLACEMENT CHARACTER}\p{Co}]")
_UNSPACED = r"\p{scx=Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TSHEG = "\N{TIBETAN MARK INTERSYLLABIC TSHEG}"
# No space is lost where a line ends in a tsheg or a word's own hyphen, or inside an unspaced script.
# LibreOffice also breaks after an opening bracket or a leading sign, where the direction turns.
_SEAMLESS = regex.compile(
    rf"(?:.{_TSHEG}|[\w»)،][-\N{{SOFT HYPHEN}}])\n|.[{_UNSPACED}]\n[{_UNSPACED}]| [(\[«]\n| [%$]\n\d"
)
_BREAKS_AFTER = regex.compile(rf"[{_TSHEG}{_UNSPACED}]")
_LEADER = "." * 8  # A line of a table of contents or a form.
_NEIGHBOURS = 4
# The distances below are in multiples of the font size.
_WIDEST_LEADING = 4.5
_WIDEST_INDENT = 4
_NARROWEST_PROSE = 15


@dataclass(frozen=True, slots=True)
class Paragraph:
    """`glyphs` are those of its lines, in reading order."""

    lines: list[Line]
    glyphs: list[Glyph]


def find_paragraphs(lines: list[Line]) -> list[Paragraph]:
    groups = _group(lines)
    clues = [_direction_clue(group) for group in groups]
    paragraphs = []
    for group, clue in zip(groups, clues, strict=True):
        kinds = "".join(kinds_of(line.glyphs) for line in group)
        mostly_rtl = 2 * kinds.count("R") > kinds.count("L")
        rtl = clue > 0 if clue else "R" in kinds and (sum(clues) >= 0 if mostly_rtl else sum(clues) > 0)
        paragraphs.append(_read(group, rtl))
    unmirror(paragraphs)
    return [Paragraph(*pair) for pair in zip(groups, paragraphs, strict=True)]


def _direction_clue(group: list[Line]) -> int:
    """1 if right to left, -1 if not, 0 if unknown. A last full stop lies at the paragraph's far side.

    Right-to-left text is often typed into a left-to-right paragraph, so its letters do not tell.
    """
    if not any("R" in kinds_of(line.glyphs) for line in group):
        return 0
    glyphs = group[-1].glyphs
    return (glyphs[0].text in ".!:") - (glyphs[-1].text in ".!:")


def _read(group: list[Line], rtl: bool) -> list[Glyph]:
    glyphs: list[Glyph] = []
    after_rtl = False
    for line in group:
        ordered = reading_order(line.glyphs, rtl, after_rtl, line is group[-1])
        if glyphs:
            seam = _text(glyphs[-2:])[-2:] + "\n" + ordered[0].text
            if not _SEAMLESS.match(seam):
                glyphs.append(replace(ordered[0], text=" "))
            elif glyphs[-1].text == "\N{SOFT HYPHEN}":
                glyphs.pop()
        glyphs += ordered
        letters = [found for found in kinds_of(ordered) if found in "LR"]
        after_rtl = letters[-1] == "R" if letters else after_rtl
    return glyphs


def _text(glyphs: list[Glyph]) -> str:
    return "".join(glyph.text for glyph in glyphs)


def _stacked(upper: Line, lower: Line) -> bool:
    return (
        upper.overlaps(lower)
        and 0.8 < upper.size / lower.size < 1.25
        and 0 < upper.y - lower.y < _WIDEST_LEADING * upper.size
    )


def _group(lines: list[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in lines:
        if blocks and _stacked(blocks[-1][-1], line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    groups: list[list[Line]] = []
    by_level = sorted(lines, key=lambda line: line.y)
    levels = [line.y for line in by_level]
    for before, block, after in zip([[], *blocks], blocks, [*blocks[1:], []], strict=False):
        kinds = "".join(kinds_of(line.glyphs) for line in block)
        rtl = 2 * kinds.count("R") > kinds.count("L")
        if _runs_into_next_column(before, block, rtl):
            groups[-1].append(block[0])
        else:
            groups.append([block[0]])
        for place, (upper, lower) in enumerate(pairwise(block)):
            near = block[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS + 1]
            reach = 2 * upper.size
            level = by_level[bisect_right(levels, upper.y - reach) : bisect_left(levels, upper.y + reach)]
            beside = [other for other in level if not (other.overlaps(upper) or other.overlaps(lower) or other in near)]
            opens_row = lower is block[-1] and _are_cells(lower, after)
            if not opens_row and _wraps(upper, lower, near, beside, rtl, first=len(groups[-1]) == 1):
                groups[-1].append(lower)
            else:
                groups.append([lower])
    return groups


def _are_cells(line: Line, after: list[Line]) -> bool:
    """Whether the text goes on beside this line, as it does from a cell to the next one in its row."""
    return bool(after) and abs(after[0].y - line.y) < 0.1 * line.size and not after[0].overlaps(line)


def _ends_sentence(line: Line, rtl: bool) -> bool:
    # Right-to-left words in a left-to-right paragraph have their last full stop on the right.
    ends = [line.glyphs[-1], *line.glyphs[:rtl]]
    return any(_SENTENCE_END.search(glyph.text) for glyph in ends)


def _first_word_width(line: Line, rtl: bool) -> float:
    glyphs = line.glyphs[::-1] if rtl else line.glyphs
    end = next((g for g in glyphs if g.text == " " or _BREAKS_AFTER.match(g.text)), glyphs[-1])
    if rtl and kind(glyphs[0].text) in "LD":  # A Latin phrase starts at its far side, with any of its words.
        return max(line.right - end.left, 5 * line.size)
    return line.right - end.left if rtl else end.right - line.left


def _wraps(upper: Line, lower: Line, near: list[Line], beside: list[Line], rtl: bool, first: bool) -> bool:
    """A line was wrapped if the next one's first word would not have fitted on it."""
    size = upper.size
    column = [line for line in near if not any(map(line.overlaps, beside))] or [upper]
    left, right = min(line.left for line in column), max(line.right for line in column)
    indent, next_indent = (right - line.right if rtl else line.left - left for line in (upper, lower))
    if _BULLET.fullmatch(lower.glyphs[-1 if rtl else 0].text) or _LEADER in _text(upper.glyphs):
        return False
    # Short lines wrap in a table's cell, but not in an address beside a letterhead's large title.
    if right - left < _NARROWEST_PROSE * size and not any(other.size < 1.5 * size for other in beside):
        return False
    leading = (upper.y - lower.y) / min(a.y - b.y for a, b in pairwise(near))
    if rtl and upper.glyphs[-1].text == ".":
        return False
    if _ends_sentence(upper, rtl) and (first or leading > 1.15 or next_indent > indent + size):
        return False
    room = right - left - (upper.right - upper.left)
    if indent < _WIDEST_INDENT * size and (first or abs(indent - next_indent) < size / 2):
        room -= indent
    return leading < 1.7 and room < _first_word_width(lower, rtl) + size


def _runs_into_next_column(before: list[Line], block: list[Line], rtl: bool) -> bool:
    if len(before) < 2 * _NEIGHBOURS:  # So short a block is more likely a table's cell.
        return False
    last, first = before[-1], block[0]
    room = max(line.right - line.left for line in before[-_NEIGHBOURS:]) - (last.right - last.left)
    return (
        first.y > last.y
        and 0.8 < last.size / first.size < 1.25
        and not _ends_sentence(last, rtl)
        and room < _first_word_width(first, rtl) + last.size
    )
