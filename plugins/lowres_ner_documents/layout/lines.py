"""Glyphs to lines: left to right within a line, and the lines in reading order."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from statistics import median

import numpy as np
import regex

from lowres_ner_documents.layout.bidi import kind
from lowres_ner_documents.layout.glyphs import FILLER, Glyph
from lowres_ner_documents.layout.marks import with_marks

Rules = Sequence[tuple[float, float, float]]
# All distances here are multiples of the font size. A gap is a space from these widths on: between letters that never
# join, as pdftotext has it; between any glyphs; and in a file that draws its spaces.
_TIGHT_SPACE, _NARROWEST_SPACE, _UNDRAWN_SPACE = 0.1, 0.14, 0.22
_SPACED_SCRIPT = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\d.,:;!?]")
_UNSPACED_SCRIPT = regex.compile(r"[\p{Tibetan}\p{Han}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_MIN_WORDS_OF_TIGHT_LINE = 3
# At a turn of direction, Cairo may leave a space out.
_GAPS_AT_TURNS = dict.fromkeys(("RL", "LR", "RD", "DR", "LD", "DL"), _NARROWEST_SPACE)


@dataclass(slots=True, eq=False)
class Line:
    """Glyphs as they stand on the page, with single spaces between words and none at the ends."""

    glyphs: list[Glyph]
    left: float
    right: float
    y: float
    size: float
    order: int

    @classmethod
    def of(cls, glyphs: list[Glyph]) -> "Line":
        return cls(
            glyphs,
            min(glyph.left for glyph in glyphs),
            max(glyph.right for glyph in glyphs),
            median(glyph.y for glyph in glyphs),
            median(glyph.size for glyph in glyphs),
            min(glyph.order for glyph in glyphs),
        )

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


def find_lines(glyphs: list[Glyph], rules: Rules = ()) -> list[Line]:
    glyphs, rules = with_marks(glyphs), sorted(rules)
    word_gap = _UNDRAWN_SPACE if any(glyph.text == " " for glyph in glyphs) else _NARROWEST_SPACE
    pieces = [piece for run in _runs(glyphs) for piece in _cut(run, rules)]
    spaced = (_spaced(line, word_gap) for line in _mended(pieces, rules))
    return _in_reading_order([Line.of(line) for line in spaced if line])


def _runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Glyphs drawn one after another on one baseline, sorted, without the second strikes that fake bold."""
    start = 0
    baselines: dict[int, float] = {}
    for end, glyph in enumerate(glyphs):
        # Two small lines may stand beside one large one, so each size of type has a baseline of its own.
        reach = 0.55 * max(glyphs[start].size, glyph.size)
        own = baselines.setdefault(round(glyph.size), glyph.y)
        before = glyphs[max(end - 1, start)]
        steps_back = glyph.right < before.left and abs(glyph.y - before.y) > 0.8 * max(glyph.size, before.size)
        if abs(glyph.y - glyphs[start].y) > reach or abs(glyph.y - own) > 0.8 * glyph.size or steps_back:
            yield _sorted(glyphs[start:end])
            start, baselines = end, {round(glyph.size): glyph.y}
    if glyphs:
        yield _sorted(glyphs[start:])


def _sorted(glyphs: list[Glyph]) -> list[Glyph]:
    kept: list[Glyph] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.middle):
        reach = 0.35 * (glyph.right - glyph.left)
        if not any(old.text == glyph.text and glyph.middle - old.middle < reach for old in kept[-2:]):
            kept.append(glyph)
    return kept


def _ruled(left: float, right: float, y: float, rules: Rules) -> bool:
    between = rules[bisect_left(rules, (left,)) : bisect_right(rules, (right, inf))]
    return any(bottom - 1 <= y <= top for _, bottom, top in between)


def _cut(run: list[Glyph], rules: Rules) -> Iterator[Line]:
    """Cut at cell borders, and at gaps too wide for the stretched spaces of a justified line."""
    inked = [(place, glyph) for place, glyph in enumerate(run) if glyph.text != " "]
    if not inked:
        return
    spaces = [b.left - a.right for (i, a), (j, b) in pairwise(inked) if j > i + 1]
    usual = median(spaces) if spaces else 0
    start = inked[0][0]
    for (i, a), (j, b) in pairwise(inked):
        gap, size = b.left - a.right, max(a.size, b.size)
        wide = gap > max(3 * size, 2 * usual) if j > i + 1 else gap > 1.5 * size
        if wide or (gap > 0.15 * size and _ruled(a.right, b.left, a.y, rules)):
            yield Line.of(run[start : i + 1])
            start = j
    yield Line.of(run[start : inked[-1][0] + 1])


def _mended(pieces: list[Line], rules: Rules) -> Iterator[list[Glyph]]:
    """Join the parts of a line that were drawn at different times, such as its digits after its letters."""
    pieces.sort(key=lambda piece: piece.y)
    levels = [piece.y for piece in pieces]
    taken: set[int] = set()
    for first in sorted(range(len(pieces)), key=lambda place: pieces[place].left):
        if first in taken:
            continue
        line, reach = pieces[first], 0.3 * pieces[first].size
        row = range(bisect_left(levels, line.y - reach), bisect_right(levels, line.y + reach))
        glyphs, right = list(line.glyphs), line.right
        taken.add(first)
        for place in sorted(set(row) - taken, key=lambda place: pieces[place].left):
            other = pieces[place]
            if other.left - right > 0.6 * line.size or _ruled(right, other.left, line.y, rules):
                break
            if 0.6 < other.size / line.size < 1.7:
                taken.add(place)
                glyphs += other.glyphs
                right = max(right, other.right)
        yield _sorted(glyphs) if len(glyphs) > len(line.glyphs) else glyphs


def _spaced(glyphs: list[Glyph], word_gap: float) -> list[Glyph]:
    inked = [(place, glyph) for place, glyph in enumerate(glyphs) if glyph.text != " "]
    within = [b.left - a.right for (i, a), (j, b) in pairwise(inked) if j == i + 1]
    tracking = min(max(median(within), 0), 0.4 * glyphs[0].size) if len(within) > 3 else 0
    two_way = word_gap > _NARROWEST_SPACE and any(kind(glyph.text) == "R" for glyph in glyphs)
    gaps = _GAPS_AT_TURNS if two_way else {}
    tight = sum(gap - tracking > _TIGHT_SPACE * glyphs[0].size for gap in within) + 1 >= _MIN_WORDS_OF_TIGHT_LINE
    # A justified line whose words were placed one by one. Gaps between scripts in unspaced text are no such thing.
    if tight and len(inked) == len(glyphs) and not any(_UNSPACED_SCRIPT.match(glyph.text) for glyph in glyphs):
        word_gap, gaps = _TIGHT_SPACE, {}
    spaced, right = [inked[0][1]], inked[0][1].right
    for (i, before), (j, glyph) in pairwise(inked):
        gap = (glyph.left - right - tracking) / max(before.size, glyph.size)
        if j > i + 1 and gap > 0.04:
            spaced.append(glyphs[i + 1])
        elif gap > _TIGHT_SPACE and _is_space(
            gap, before, glyph, gaps.get(kind(before.text) + kind(glyph.text), word_gap)
        ):
            spaced.append(Glyph(" ", right, glyph.left, glyph.y, glyph.size, glyph.order, run=glyph.run))
        elif _is_note_mark(glyph, spaced[-3:]):
            spaced.append(replace(glyph, text=" ", right=glyph.left))
        spaced.append(glyph)
        right = max(right, glyph.right)
    spaced = [glyph for glyph in spaced if glyph.text != FILLER]
    kept = [b for a, b in pairwise([None, *spaced]) if b and (b.text != " " or (a and a.text != " "))]
    return kept[:-1] if kept and kept[-1].text == " " else kept


def _is_note_mark(glyph: Glyph, before: list[Glyph]) -> bool:
    """A small, raised number after a word is no part of it. One after a unit, as in km², is."""
    raised = glyph.size < 0.8 * before[-1].size and glyph.y - before[-1].y > 0.2 * before[-1].size
    return raised and glyph.text.isdigit() and len(before) == 3 and all(kind(other.text) == "L" for other in before)


def _is_space(gap: float, before: Glyph, after: Glyph, word_gap: float) -> bool:
    return gap > word_gap or bool(
        _SPACED_SCRIPT.match(before.text) and _SPACED_SCRIPT.match(after.text) and after.text[0].isalnum()
    )


def _in_reading_order(lines: list[Line]) -> list[Line]:
    """The file's own order, which follows columns and cells, except that no line precedes one above it."""
    lines.sort(key=lambda line: line.order)
    left, right, y = (np.array([getattr(line, name) for line in lines]) for name in ("left", "right", "y"))

    def below(line: Line) -> "np.ndarray":
        return np.asarray((left < line.right) & (right > line.left) & (y < line.y - 0.3 * line.size))

    waiting = np.zeros(len(lines), dtype=int)
    for line in lines:
        waiting += below(line)
    ordered = []
    for _ in lines:
        first = int(np.argmax(waiting == 0))
        ordered.append(lines[first])
        waiting -= below(lines[first])
        waiting[first] = -1
    return ordered
