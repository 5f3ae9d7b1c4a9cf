"""Reading tags of any scheme: IOB1, IOB2, BIOES, BILOU, BMES and bare types."""

import re
from collections.abc import Iterable, Sequence

from lowres_ner.plugin import Finding, InputFile, quote
from lowres_ner_formats.spans import is_type

PREFIXED = re.compile(r"([BIESLUM])-(\S(?:.*\S)?)")
# What people type for a prefixed tag. None of these is taken for a bare type.
MISTYPED = re.compile(r"([BIESLUMbieslum])(?:\s*+[-_:.\N{HYPHEN}-\N{EM DASH}]\s*+|\s++)(\w.*)")
OUTSIDE = ("O", "OTHER", "Other", "other")
_BARE = re.compile(r"[^\W\d_]\w[\w./-]*")
_ROLES = {"B": "B", "I": "I", "M": "I", "E": "E", "L": "E", "S": "S", "U": "S"}
# Until a file shows that it is not IOB1, this many I- tags that open an entity are remembered.
_REMEMBERED = 1000

TokenSpan = tuple[int, int, str]


def looks_like_tag(cell: str) -> bool:
    """Whether a cell is O or a prefixed tag, even a mistyped one. "B-52" is neither."""
    return cell in OUTSIDE[:2] or bool((found := MISTYPED.fullmatch(cell)) and found[2][0].isalpha())


def _is_bare(tag: str) -> bool:
    return bool(_BARE.fullmatch(tag)) and not MISTYPED.fullmatch(tag)


class TagReader:
    """Turns one file's tags into spans of tokens. `sample` is some of them, to tell if they are bare."""

    def __init__(self, file: InputFile, sample: Iterable[str] = ()) -> None:
        self._file = file
        named = [tag for tag in sample if tag not in OUTSIDE]
        self._bare = 2 * sum(map(_is_bare, named)) > len(named) if named else None
        self._known: dict[str, tuple[str, str]] = {"O": ("O", "")}
        self._marks_starts = self._marks_ends = False
        self._strays: list[Finding] = []

    def spans(self, tokens: Sequence[str], tags: Sequence[str], lines: Sequence[int]) -> list[TokenSpan]:
        """First token, last token and type of each entity."""
        spans: list[TokenSpan] = []
        inside = ""
        for index, tag in enumerate(tags):
            if tag == "O" and not inside:
                continue
            role, label = self._known.get(tag) or self._parse(tag, tokens[index], lines[index])
            if role in "IE" and label == inside:
                spans[-1] = (spans[-1][0], index, label)
            else:
                if inside:
                    self._unclosed(tokens[index - 1], tags[index - 1], lines[index - 1])
                if role in "IE" and not self._bare:
                    self._stray(tokens[index], tag, lines[index])
                elif role in "BS" and label != inside:
                    self._marks_starts = True
                if label:
                    spans.append((index, index, label))
            inside = label if role in "BI" else ""
        if inside:
            self._unclosed(tokens[-1], tags[-1], lines[-1])
        if self._marks_starts:
            for finding in self._strays:
                self._file.report(finding)
            self._strays.clear()
        return spans

    def finish(self) -> None:
        if self._bare:
            message = "the tags have no prefix, so each run of one type is read as one entity."
            self._file.say("scheme", message, None, "note")
        elif self._strays:
            message = "entities open with I- throughout, so the tags are read as IOB1."
            self._file.report(Finding("note", "scheme", message, self._strays[0].source))

    def _stray(self, token: str, tag: str, line: int) -> None:
        if self._file.labelled and (self._marks_starts or len(self._strays) < _REMEMBERED):
            message = f"tag {quote(tag)} on {quote(token)} continues no entity, so it starts one, as in conlleval."
            self._strays.append(Finding("warning", "illegal-tag", message, self._file.at(line)))

    def _unclosed(self, token: str, tag: str, line: int) -> None:
        if self._marks_ends and self._marks_starts:
            message = (
                f"tag {quote(tag)} on {quote(token)} leaves its entity open, though this file marks ends. "
                "The entity is ended there, as in conlleval."
            )
            self._file.say("illegal-tag", message, line)

    def _parse(self, tag: str, token: str, line: int) -> tuple[str, str]:
        prefixed = PREFIXED.fullmatch(tag) if is_type(tag) else None
        if self._bare is None and tag not in OUTSIDE:
            self._bare = _is_bare(tag)
        if prefixed and not self._bare:
            parsed = (_ROLES[prefixed[1]], prefixed[2])
            self._marks_ends |= parsed[0] in "ES"
        elif tag in OUTSIDE:
            parsed = ("O", "")
        elif self._bare and _is_bare(tag):
            parsed = ("I", tag)
        else:
            if self._file.labelled:
                self._file.refuse("illegal-tag", self._complaint(tag, token), line)
            return ("O", "")
        self._known[tag] = parsed
        return parsed

    def _complaint(self, tag: str, token: str) -> str:
        if not tag:
            return f"{quote(token)} has no tag. Give it O or PREFIX-TYPE, such as B-PER."
        start = f"tag {quote(tag)} on {quote(token)}"
        if not is_type(tag):
            return f"{start} holds a control character. Remove it."
        if PREFIXED.fullmatch(tag):
            return f"{start} has a prefix, but the tags before it have none. Use one scheme throughout."
        if mistyped := MISTYPED.fullmatch(tag):
            meant = f"{mistyped[1].upper()}-{mistyped[2]}"
        elif tag in ("o", "0", "\N{CYRILLIC CAPITAL LETTER O}", "-", "_"):
            meant = "O"
        elif _BARE.fullmatch(kind := re.sub("^.?-", "", tag)):
            meant = f"B-{kind}"
        else:
            return f"{start} is not O or PREFIX-TYPE, such as B-PER. Correct it."
        return f"{start} is not O or PREFIX-TYPE. Did you mean {quote(meant)}?"
