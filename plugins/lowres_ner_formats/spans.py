"""Spans that a file gives as offsets: making and checking them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress

from lowres_ner.plugin import InputFile, quote
from lowres_ner.text import Offsets, Span
from lowres_ner_formats.records import BadRecord

# Each span keeps a copy of its text, so many long ones could fill the memory from a small file.
MAX_COVERED = 100_000_000
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}]")


def _offset(value: object) -> int:
    if isinstance(value, str) and re.fullmatch(r"\s*-?[0-9]{1,12}\s*", value):
        return int(value)
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise BadRecord(f"a span has {quote(value)} for an offset. Give it a whole number as start and as end.")


def is_type(name: str) -> bool:
    return bool(name) and not _CONTROL.search(name)


def make_span(start: object, end: object, label: object, score: object = None, text: object = None) -> Span:
    """A span from a file's own values. `text` is what the file says that it covers."""
    if type(label) not in (str, int) or not is_type(str(label).strip()):
        raise BadRecord(f"the span {quote(start)}-{quote(end)} has {quote(label)} for a type. Name its type.")
    if score is not None and not (isinstance(score, int | float) and abs(score) < 1e300):
        raise BadRecord(f"a span has {quote(score)} for a score. Give it a number, or remove the score.")
    covered = text if isinstance(text, str) else ""
    return Span(_offset(start), _offset(end), str(label).strip(), score, covered)


def _squeezed(text: str) -> str:
    # Tools collapse spaces in the copy of a span's text, and Label Studio spells a line end as backslash-n.
    return "".join(text.replace("\\n", "").split())


def check_cover(text: str, stretches: Iterable[Offsets]) -> None:
    if sum(len(range(len(text))[start:end]) for start, end in stretches) > MAX_COVERED:
        raise BadRecord(f"these spans cover over {MAX_COVERED:,} characters together. Correct their offsets.")


def _named(span: Span) -> str:
    return f"the span {span.start}-{span.end} ({quote(span.label)})"


def checked(text: str, spans: list[Span]) -> list[Span]:
    """The spans, if each lies in the text and covers what the file says that it does."""
    check_cover(text, ((span.start, span.end) for span in spans))
    for span in spans:
        if not 0 <= span.start < span.end <= len(text):
            raise BadRecord(
                f"{_named(span)} is empty or out of range: its text has {len(text)} characters. "
                "Correct its offsets or remove it."
            )
        found = text[span.start : span.end]
        if span.text and span.text != found and _squeezed(span.text) != _squeezed(found):
            raise BadRecord(
                f"{_named(span)} should cover {quote(span.text)} but covers {quote(found)}. The text or its line "
                "ends changed after it was labelled: restore the text, or correct the offsets."
            )
    return spans


def if_wanted(file: InputFile) -> AbstractContextManager[None]:
    """Around the reading of spans: a bad one does not stop whoever wants only the texts."""
    return nullcontext() if file.labelled else suppress(BadRecord)


def unfinished(file: InputFile, line: int, why: str) -> bool:
    """Count a record whose labels are not final. True if it is to be skipped."""
    file.say("record-skipped", f"skipped: {why}.", line)
    return file.labelled


def one_annotator(file: InputFile, line: int, versions: Sequence[list[Span]]) -> list[Span]:
    """The first of several annotations of a text. Each span that only another has is reported."""
    if len(versions) > 1:
        file.say("several-annotators", f"of {len(versions)} annotations, one is read.", line, "note")
    for span in sorted({span for other in versions[1:] for span in other} - set(versions[0])):
        message = f"the {span.label} span {span.start}-{span.end} is left out: it is another annotator's."
        file.say("span-left-out", message, line)
    return versions[0]
