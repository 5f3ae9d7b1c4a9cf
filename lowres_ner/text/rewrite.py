"""Rewriting a text while keeping the way back to the original's offsets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from lowres_ner.text.document import Offsets

Edit = tuple[int, int, str]
"""A start, an end, and the text that takes their place."""

# One rule can uncover work for an earlier one. The bound keeps the time linear whatever the rules are.
_ROUNDS = 4


def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    """Compile in the syntax of all patterns here: the `regex` package's, with set operations."""
    return regex.compile(pattern, regex.VERSION1)


@dataclass(frozen=True)
class Rule:
    """Replace each match of `pattern` by a fixed text, or by what a function makes of the match.

    A rule may look at its own word, but never across a space. `needs` is for speed alone: a character set
    of which every match holds one, for a pattern that is slow to search for.
    """

    pattern: str
    replacement: "str | Callable[[regex.Match[str]], str]"
    needs: str = ""

    @classmethod
    def table(cls, table: Mapping[str, str]) -> "Rule":
        """Replace each key by its value, the longest key first."""
        longer = sorted((key for key in table if len(key) > 1), key=len, reverse=True)
        single = "".join(f"\\U{ord(key):08x}" for key in table if len(key) == 1)
        choices = [*map(regex.escape, longer), *([f"[{single}]"] if single else [])]
        return cls("|".join(choices), lambda match: table[match[0]])

    @cached_property
    def _compiled(self) -> "regex.Pattern[str]":
        return compile_pattern(self.pattern)

    @cached_property
    def _needed(self) -> "regex.Pattern[str]":
        return compile_pattern(f"[{self.needs}]")

    def edits(self, text: str) -> list[Edit]:
        if self.needs and self._needed.search(text) is None:
            return []
        first = self._compiled.search(text)
        if first is None:
            return []
        edits = []
        for match in self._compiled.finditer(text, first.start()):
            new = self.replacement if isinstance(self.replacement, str) else self.replacement(match)
            if new != match[0]:
                edits.append((*match.span(), new))
        return edits


@dataclass(frozen=True, slots=True)
class Rewritten:
    """A text whose character number i came from `original[starts[i] : ends[i]]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    @classmethod
    def of(cls, text: str) -> "Rewritten":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def original(self, start: int, end: int) -> Offsets:
        """Where `text[start:end]` came from. A span that ends inside an expansion takes all of it."""
        if start < end:
            return self.starts[start], self.ends[end - 1]
        position = self.ends[start - 1] if start else 0
        return position, position

    def edited(self, edits: Iterable[Edit]) -> "Rewritten":
        """Apply edits that are in order. One that changes the length maps back as a single block."""
        parts: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        copied = mapped = 0
        for start, end, new in edits:
            parts += self.text[copied:start], new
            copied = end
            if len(new) != end - start:
                first, last = self.original(start, end)
                if start == end and self.text:
                    # An inserted character belongs to the one after it, or to the last.
                    neighbour = min(start, len(self.text) - 1)
                    first, last = self.original(neighbour, neighbour + 1)
                starts += *self.starts[mapped:start], *[first] * len(new)
                ends += *self.ends[mapped:start], *[last] * len(new)
                mapped = end
        text = "".join(parts) + self.text[copied:]
        if not mapped and not starts:
            return Rewritten(text, self.starts, self.ends)
        return Rewritten(text, [*starts, *self.starts[mapped:]], [*ends, *self.ends[mapped:]])


def rewrite(text: str, rules: Sequence[Rule]) -> Rewritten:
    """Apply the rules in order, and again until they change nothing."""
    result = Rewritten.of(text)
    for _ in range(_ROUNDS):
        before = result
        for rule in rules:
            if edits := rule.edits(result.text):
                result = result.edited(edits)
        if result is before:
            break
    return result
