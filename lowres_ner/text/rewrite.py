"""Rewriting a text while keeping the way back to the original's offsets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from lowres_ner.text.document import Offsets

Edit = tuple[int, int, str]
"""A start, an end, and the text that takes their place."""
_Map = tuple[Sequence[int], Sequence[int]]
"""For each character, its start and its end in the original."""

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


class Rewritten:
    """A rewritten text. The way back to the original is worked out only if someone asks for it."""

    __slots__ = ("_map", "_steps", "text")

    def __init__(self, text: str, steps: Sequence[tuple[int, Sequence[Edit]]] = ()) -> None:
        """Each step is the length of a text and the edits that were made to it."""
        self.text, self._steps = text, steps
        self._map: _Map | None = None

    def original(self, start: int, end: int) -> Offsets:
        """Where `text[start:end]` came from. A span that ends inside an expansion takes all of it."""
        if not self._steps:
            return start, end
        if self._map is None:
            length = self._steps[0][0]
            known: _Map = (range(length), range(1, length + 1))
            for _, edits in self._steps:
                known = _remap(known, edits)
            self._map = known
        starts, ends = self._map
        if start < end:
            return starts[start], ends[end - 1]
        position = ends[start - 1] if start else 0
        return position, position

    def edited(self, edits: Sequence[Edit]) -> "Rewritten":
        """Apply edits that are in order. One that changes the length maps back as a single block."""
        parts: list[str] = []
        copied = 0
        for start, end, new in edits:
            parts += self.text[copied:start], new
            copied = end
        return Rewritten("".join(parts) + self.text[copied:], (*self._steps, (len(self.text), edits)))


def _remap(known: _Map, edits: Sequence[Edit]) -> _Map:
    old_starts, old_ends = known
    starts: list[int] = []
    ends: list[int] = []
    copied = 0
    for start, end, new in edits:
        if len(new) == end - start:
            continue
        # An inserted character belongs to the one after it, or to the last.
        first = min(start, len(old_starts) - 1)
        block = (old_starts[first], old_ends[max(first, end - 1)]) if old_starts else (0, 0)
        starts += old_starts[copied:start]
        starts += [block[0]] * len(new)
        ends += old_ends[copied:start]
        ends += [block[1]] * len(new)
        copied = end
    return [*starts, *old_starts[copied:]], [*ends, *old_ends[copied:]]


def rewrite(text: str, rules: Sequence[Rule], rounds: int = _ROUNDS) -> Rewritten:
    """Apply the rules in order, and again until they change nothing, at most `rounds` times."""
    result = Rewritten(text)
    for _ in range(rounds):
        before = result
        for rule in rules:
            if edits := rule.edits(result.text):
                result = result.edited(edits)
        if result is before:
            break
    return result
