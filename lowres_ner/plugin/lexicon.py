"""Typed lists of words and phrases: a language's own, a user's lists to hide and keep, and name lists."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import StrPath, printable
from lowres_ner.plugin.schema import EntityType
from lowres_ner.text import Source

UNTYPED = "NAME"
"""The type of a phrase that its list gives none."""
_HEADING = re.compile(r"\[([A-Z][A-Z0-9_:, -]*)\]")
_TYPE = re.compile(r"[A-Z][A-Z0-9_:-]*|[a-z][a-z0-9_:-]*")
_COMMENT = re.compile(r"#(?: |$)")


def _is_type(cell: str) -> bool:
    """Whether a second column holds a type, and not the rest of a name, which would then be lost."""
    return bool(_TYPE.fullmatch(cell)) or (cell.isascii() and EntityType.named(cell) != EntityType(cell))


@dataclass(frozen=True)
class Lexicon:
    """Phrases by type, as they were written. `PhraseMatcher` finds them in a text.

    A list has a phrase a line. Its type follows a tab, or else is that of the last heading, such as `[LOC]` or
    `[GIVEN, WORD]`. Empty lines and lines that start with "# " are skipped.
    """

    by_type: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)

    @classmethod
    def read(cls, *paths: StrPath) -> "Lexicon":
        """The phrases of these text files together. A DataError names a file that cannot be read."""
        from lowres_ner.plugin.input_file import read_text  # It needs Language, which has a lexicon.

        lexicon = cls()
        for path in map(Path, paths):
            if not path.exists() or path.is_dir():
                raise DataError("there is no such file. Give a text file with a phrase a line.", path)
            lexicon |= cls.parse(read_text(path).split("\n"), printable(path))
        return lexicon

    @classmethod
    def parse(cls, lines: Iterable[str], file: str = "the list") -> "Lexicon":
        """The phrases of a list's `lines`. `file` names it in errors."""
        found: dict[str, list[str]] = {}
        current = [UNTYPED]
        for number, line in enumerate(lines, 1):
            cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
            if not cells or _COMMENT.match(cells[0]):
                continue
            if len(cells) > 2:
                raise DataError(
                    f"this line has {len(cells)} columns. Give a phrase a line, with at most a tab and its type.",
                    Source(file, number),
                )
            if cells[1:] and not _is_type(cells[1]):
                raise DataError(
                    f'after the tab comes "{cells[1]}", which is not a type such as PERSON. Put a whole phrase in '
                    "the first column.",
                    Source(file, number),
                )
            if heading := _HEADING.fullmatch(line.strip()):
                current = heading[1].replace(",", " ").split()
                continue
            for kind in [cells[1].upper()] if cells[1:] else current:
                found.setdefault(kind, []).append(cells[0])
        return cls(found)

    @property
    def types(self) -> list[str]:
        return sorted(kind for kind, phrases in self.by_type.items() if phrases)

    def phrases(self, *types: str) -> tuple[str, ...]:
        """The phrases of these types, or of all, each once and in the order of the list."""
        return tuple(dict.fromkeys(phrase for kind in types or self.by_type for phrase in self.by_type.get(kind, ())))

    def only(self, types: Iterable[str]) -> "Lexicon":
        """The part of this lexicon that has these types."""
        return Lexicon({kind: self.by_type[kind] for kind in types if kind in self.by_type})

    def lines(self) -> list[str]:
        """The lexicon as a list that `parse` reads back."""
        return [f"{phrase}\t{kind}" for kind in self.by_type for phrase in self.phrases(kind)]

    def __or__(self, other: "Lexicon") -> "Lexicon":
        kinds = dict.fromkeys([*self.by_type, *other.by_type])
        return Lexicon({kind: (*self.by_type.get(kind, ()), *other.by_type.get(kind, ())) for kind in kinds})

    def __bool__(self) -> bool:
        return bool(self.types)
