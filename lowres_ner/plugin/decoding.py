"""From bytes to lines of text: UTF-8, or the encoding that a byte order mark names."""

import codecs
import gzip
import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

import webencodings

from lowres_ner.errors import DataError
from lowres_ner.text import Source

MAX_LINE = 100_000_000

_CODEC = "lowres_ner_text"
# A byte that cannot be decoded becomes a surrogate, so that the error can name its line.
_NOT_TEXT = re.compile("[\x00\udc00-\udcff]")


class _Decoder(codecs.IncrementalDecoder):
    """The decoder of webencodings, in the shape that `io.TextIOWrapper` takes."""

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self._decoder = webencodings.IncrementalDecoder(webencodings.UTF8, errors)

    def decode(self, input: Any, final: bool = False) -> str:
        return str(self._decoder.decode(bytes(input), final))


def _mark_byte(error: Any) -> tuple[str, int]:
    # "surrogateescape" gives up on a byte under 0x80, which damaged UTF-16 has.
    return chr(0xDC00 + error.object[error.start]), error.end


_UTF8 = codecs.lookup("utf-8")
codecs.register(
    {
        _CODEC: codecs.CodecInfo(
            _UTF8.encode,
            _UTF8.decode,
            incrementaldecoder=_Decoder,
            incrementalencoder=_UTF8.incrementalencoder,
            name=_CODEC,
        )
    }.get
)
codecs.register_error(_CODEC, _mark_byte)


def decode(stream: IO[bytes] | gzip.GzipFile) -> io.TextIOWrapper:
    """The stream's text, with its line ends as they are. Pass what is read from it to `check_text`."""
    return io.TextIOWrapper(stream, encoding=_CODEC, errors=_CODEC, newline="")


def find_damage(text: str) -> tuple[str, int] | None:
    """If decoded text had a byte that is not text: the message for it, and the number of lines before it."""
    if not (found := _NOT_TEXT.search(text)):
        return None
    message = f"this is not UTF-8 text (found the byte 0x{ord(found[0]) & 0xFF:02X}). Save the file as UTF-8."
    return message, text.count("\n", 0, found.start())


def check_text(text: str, file: str, line: int) -> None:
    """Refuse decoded text, starting at this line, that had a byte that is not text."""
    if damage := find_damage(text):
        raise DataError(damage[0], Source(file, line + damage[1]))


def unchecked_lines(stream: IO[str], file: str) -> Iterator[tuple[int, str]]:
    """Numbered lines with their ends. Only CR and LF end one: U+2028 and U+0085 are text."""
    for number, line in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise DataError(f"this line has over {MAX_LINE:,} characters. Split it.", Source(file, number))
        yield number, line


def numbered_lines(
    stream: IO[str], file: str, on_error: Callable[[DataError], None] | None = None
) -> Iterator[tuple[int, str]]:
    """The numbered lines of a decoded stream. One that is not text is an error, or goes to `on_error` as one."""
    for number, line in unchecked_lines(stream, file):
        if damage := find_damage(line):
            error = DataError(damage[0], Source(file, number))
            if on_error is None:
                raise error
            on_error(error)
        else:
            yield number, line
