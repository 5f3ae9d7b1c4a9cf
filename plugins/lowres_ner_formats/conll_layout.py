"""Which columns of a CoNLL file hold the token and the tag, and what a row of another width means."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import InputFile, quote
from lowres_ner_formats.records import BadRecord
from lowres_ner_formats.resaved import unquote_cells, was_resaved
from lowres_ner_formats.tags import OUTSIDE, PREFIXED, looks_like_tag

SETTING = re.compile(r"#\s*(\w[\w .-]{0,40}?) ?= (.*)")
# The phrase chunks of CoNLL-2000 and 2003, and of the German, Vietnamese and Indian treebanks.
_PHRASES = "NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC|AP|QP|RP|CCP|VGF|VGNF|JJP|RBP|BLK"
_CHUNK = re.compile(rf"[BIESLU]-(?:{_PHRASES})")
OPENS_ENTITY = re.compile(rf"[BSU]-(?!(?:{_PHRASES})$)[A-Za-z]{{2}}")


def split_cells(line: str) -> list[str]:
    # Not split(), which also cuts at the narrow space inside Mongolian words.
    if "\t" in line:
        cells = [cell.strip(" ") for cell in line.rstrip("\t \r\n").split("\t")]
    else:
        cells = line.rstrip(" \r\n").split(" ")
    if "" in cells:
        filled = [cell for cell in cells if cell]
        # A token that was itself a space leaves only its tag.
        return ["", *filled] if len(filled) == 1 and looks_like_tag(filled[0]) else filled
    return cells


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not (cell.isupper() or looks_like_tag(cell))


@dataclass(frozen=True)
class Layout:
    """The columns, judged from the `rows` at the head of the file. `tag` is -1 for the last column.

    `other_tags` are the further columns that hold entities. In an `uneven` file, rows may have any width.
    """

    rows: list[list[str]]
    width: int
    token: int
    tag: int
    other_tags: list[int]
    numbered: bool
    uneven: bool
    resaved: bool

    @cached_property
    def tags(self) -> list[str]:
        """The tags of the first rows."""
        tags = []
        for row in self.rows:
            if len(row) > self.width:
                with suppress(BadRecord):
                    row = self.mend(row, tabs=False)
            if len(row) > max(self.tag, -self.tag - 1, 1):
                tags.append(row[self.tag])
        return tags

    def mend(self, cells: list[str], tabs: bool) -> list[str]:
        """The cells of a row that is narrower or wider than the rest. BadRecord if that could mean several things."""
        extra = len(cells) - self.width
        if len(cells) <= max(self.tag, self.token + 1, -self.tag - 1):
            return [*cells, *[""] * -extra]
        if self.uneven or (tabs and self.width > 2) or (self.tag >= 0 and looks_like_tag(cells[self.tag])):
            return cells
        if extra > 0 and not tabs and (mended := self._spaced_type(cells) or self._spaced_token(cells, extra)):
            return mended
        if extra < 0 and not self._could_be_words:
            return cells
        raise BadRecord(
            f"{quote(' '.join(cells))} has {len(cells)} columns, but other lines have {self.width}. If a token or a "
            "type holds a space, put tabs between the columns. Or else pass --format conll:token=N,tag=N."
        )

    @cached_property
    def _could_be_words(self) -> bool:
        """Whether the usual row may be a token of several words and its tag. A column such as POS has few values."""
        return all(4 * len(seen) > len(self._values[0]) and any(map(_is_word, seen)) for seen in self._values[1:-1])

    def _spaced_type(self, cells: list[str]) -> list[str] | None:
        """B-First name"""
        tag, *rest = cells[self.width - 1 :]
        # Where the first word is a whole type on other rows, the rest is more likely a remark.
        if self.tag != -1 or not PREFIXED.fullmatch(tag) or any(map(looks_like_tag, rest)):
            return None
        if any(seen[2:] == tag[2:] for seen in self._values[-1]):
            return None
        return [*cells[: self.width - 1], " ".join([tag, *rest])]

    def _spaced_token(self, cells: list[str], extra: int) -> list[str] | None:
        """New Delhi, where the other columns show that the second word is none of theirs."""
        end = self.token + extra + 1
        words = cells[self.token : end]
        mended = [*cells[: self.token], " ".join(words), *cells[end:]]
        if any(looks_like_tag(word) or word in self._values[self.token + 1] for word in words[1:]):
            return None
        between = [i for i in range(self.token + 1, self.width) if i != self.tag % self.width]
        known = all(mended[i] in self._values[i] or looks_like_tag(mended[i]) for i in between)
        return mended if (between or self.numbered) and known and looks_like_tag(mended[self.tag]) else None

    @cached_property
    def _values(self) -> list[set[str]]:
        full = [row for row in self.rows if len(row) == self.width]
        return [{row[index] for row in full} for index in range(self.width)]


def find_layout(file: InputFile) -> Layout:
    resaved = was_resaved(file.head_lines)
    rows = [
        cells
        for line in (map(unquote_cells, file.head_lines) if resaved else file.head_lines)
        if (cells := split_cells(line)) and cells[0] != "-DOCSTART-"
        if not line.startswith("#") or (looks_like_tag(cells[-1]) and not SETTING.match(line))
    ]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width = widths.most_common(1)[0][0] if widths else 2
    full = [row for row in rows if len(row) == width]
    numbers = [row[0] for row in full]
    numbered = (
        width > 2 and (len(full) > 2 or numbers[0] == "1") and 10 * sum(map(str.isdigit, numbers)) > 9 * len(full)
    )
    tag_first = width == 2 and _tag_comes_first(full)
    token = _chosen(file, "token", width, int(numbered or tag_first)) % width
    tag = _chosen(file, "tag", width, 0 if tag_first else _tag_column(full, width, numbered))
    if "tag" in file.options and tag % width == token:
        raise UsageError(f"column {token + 1} cannot hold both the token and the tag. Choose another for tag=.")
    # WikiANN has seven columns where a name starts, the fifth a probability, and three elsewhere.
    uneven = "token" in file.options or any(len(row) == 7 and re.fullmatch(r"[01]\.\d+", row[4]) for row in rows)
    # Universal NER's fourth column keeps the labels that its sources had, and its fifth names the annotator.
    universal = numbered and (width, tag) == (5, 2) and (file.suffix == ".iob2" or "# sent_id" in file.head)
    others = [] if uneven or universal or "tag" in file.options else range(token + 1, width)
    other_tags = [i for i in others if i != tag % width and any(OPENS_ENTITY.match(row[i]) for row in full)]
    if tag == width - 1 and not (uneven and "tag" in file.options):
        tag = -1
    return Layout(rows, width, token, tag, other_tags, numbered, uneven, resaved)


def _tag_comes_first(rows: list[list[str]]) -> bool:
    """As in the MIT movie and restaurant corpora."""
    return all(looks_like_tag(row[0]) for row in rows) and 2 * sum(looks_like_tag(row[1]) for row in rows) < len(rows)


def _tag_column(rows: list[list[str]], width: int, numbered: bool) -> int:
    columns = [i for i in range(1, width) if 2 * sum(looks_like_tag(row[i]) for row in rows) > len(rows)]
    named = {i: [row[i] for row in rows if row[i] not in OUTSIDE] for i in columns}
    chunks = [i for i in columns if 2 * sum(bool(_CHUNK.fullmatch(tag)) for tag in named[i]) > len(named[i])]
    entities = [i for i in columns if i not in chunks]
    # Bare types do not look like tags, but their column has an O.
    if width - 1 not in columns and any(row[-1] in OUTSIDE for row in rows) and not (numbered and entities):
        return -1
    if numbered and entities:
        return next((i for i in entities if named[i]), entities[0])
    return (entities or columns or [-1])[-1]


def _chosen(file: InputFile, option: str, width: int, default: int) -> int:
    """The index of the column that an option names: from 1, or from -1 for the last."""
    if (value := file.options.get(option)) is None:
        return default
    if not re.fullmatch(r"-?[1-9][0-9]{0,3}", value):
        raise UsageError(f"{option}={value} names no column. Count them from 1, or from -1 for the last.")
    if abs(number := int(value)) > width:
        raise DataError(f"{option}={value} names no column: this file has {width}.", file.name)
    return number - 1 if number > 0 else number
