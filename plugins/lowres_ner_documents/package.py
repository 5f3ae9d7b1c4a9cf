"""The zip file of XML parts that a DOCX or ODT file is, read within limits.

python-docx and odfdo show neither which text is hidden nor how large a part is before they unpack it.
"""

import posixpath
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.plugin import InputFile
from lowres_ner_documents.flow import MAX_BYTES, Flow

MAX_ELEMENTS = 2_000_000
"""How many XML elements may be held at once. A body is read block by block, so this bounds one table."""
_BODIES = ("body", "text")


@contextmanager
def refusing_damage(flow: Flow, message: str) -> Iterator[None]:
    try:
        yield
    except LowresNerError:
        raise
    except Exception as error:  # zipfile, expat and the codecs raise a dozen kinds on a damaged file.
        raise DataError(message, flow.source) from error


def _forbidden(*_: object) -> None:
    raise ValueError("the standard does not allow this")


@lru_cache(maxsize=4096)
def _local(name: str) -> str:
    """A name without its namespace, but for Word's text effects, which reuse older names."""
    namespace, _, local = name.rpartition("}")
    return f"w14_{local}" if namespace.endswith("word/2010/wordml") else local


def parse_xml(stream: IO[bytes], flow: Flow, on_block: Callable[[Element, Element], None] | None = None) -> Element:
    """The tree, with local names. `on_block` takes the root and each child of the body, which is then dropped."""
    builder, ancestors = TreeBuilder(), list[tuple[Element, int]]()
    count = characters = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal count
        element = builder.start(_local(name), {_local(key): value for key, value in attributes.items()})
        ancestors.append((element, count))
        flow.check_nesting(len(ancestors))
        if (count := count + 1) > MAX_ELEMENTS:
            raise DataError(f"a table or part of it has over {MAX_ELEMENTS:,} XML elements. Split it.", flow.source)

    def end(name: str) -> None:
        nonlocal count
        element, before = builder.end(_local(name)), ancestors.pop()[1]
        if on_block and len(ancestors) in (2, 3) and ancestors[-1][0].tag in _BODIES and element.tag not in _BODIES:
            on_block(ancestors[0][0], element)
            ancestors[-1][0].remove(element)
            count = before

    def text(content: str) -> None:
        nonlocal characters
        characters += len(content) if ancestors[-1][0].tag == "t" else 0
        InputFile.check_size(flow.source, characters)
        builder.data(content)

    parser = expat.ParserCreate(namespace_separator="}")
    # A DOCTYPE's entities could swell past the stated size.
    parser.buffer_text, parser.StartDoctypeDeclHandler = True, _forbidden
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
    while block := stream.read(2**20):  # Not ParseFile, whose small blocks make a long tag slow.
        parser.Parse(block)
    parser.Parse(b"", True)
    return builder.close()


class Package:
    """A zip file's parts. One that lies inside an `outer` package shares its limit on unpacked bytes."""

    def __init__(self, file: IO[bytes], flow: Flow, outer: "Package | None" = None) -> None:
        self._archive, self._flow = zipfile.ZipFile(file), flow
        self._names = set(self._archive.namelist())
        self._outermost: Package = outer._outermost if outer else self
        self._unpacked = 0

    def __contains__(self, part: str) -> bool:
        return part in self._names

    def open(self, part: str, counted: bool = True) -> IO[bytes]:
        """A picture is not `counted`: it must be within the limit alone."""
        info = self._archive.getinfo(part)
        self._outermost._unpacked += info.file_size if counted else 0
        if max(self._outermost._unpacked, info.file_size) > MAX_BYTES:
            raise DataError(f"its text unpacks to over {MAX_BYTES:,} bytes. Split it.", self._flow.source)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            _forbidden()  # The others unpack without bounds.
        return self._archive.open(info)

    def parse(self, part: str | None, on_block: Callable[[Element, Element], None] | None = None) -> Element:
        """A part's tree, which is empty if no part is named."""
        if part is None:
            return Element("")
        with self.open(part) as stream:
            return parse_xml(stream, self._flow, on_block)

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by the link's id."""
        folder, name = posixpath.split(part)
        index = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id", str(number)): (
                link.attrib["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for number, link in enumerate(self.parse(index) if index in self else ())
            if "Target" in link.attrib and link.get("TargetMode") != "External"
        }
