"""Writing a corpus's parts as the train, valid and test files of a folder."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

from lowres_ner.corpus.grouping import at_origin
from lowres_ner.corpus.locating import PARTS
from lowres_ner.corpus.reading import read
from lowres_ner.corpus.splitting import divide, divide_evenly
from lowres_ner.corpus.writing import fill, with_companions
from lowres_ner.errors import LowresNerError, UsageError
from lowres_ner.files import foreign_files, output_folder
from lowres_ner.plugin import Finding, Format, Output
from lowres_ner.text import Document

USUAL_RATIO = (8, 1, 1)


@dataclass(frozen=True)
class PartFiles:
    """A corpus, how to split it, and the format to write the parts in."""

    documents: Sequence[Document]
    ratio: Sequence[float]
    seed: int
    format: Format
    output: Output

    @cached_property
    def parts(self) -> dict[str, list[Document]]:
        divided = divide(self.documents, self.ratio, self.seed)
        return {name: part for name, part in zip(PARTS, divided, strict=True) if part}

    def write(self, folder: Path, corpus: object, force: bool) -> None:
        inputs = with_companions([corpus])
        with output_folder(folder, inputs, force=force, beside=True, recognise=self._earlier) as scratch:
            # Such a file would be taken for one of these parts, and has records of the others in it.
            if rivals := foreign_files(folder, [path.name for path in folder.glob("*") if path.stem in PARTS]):
                raise UsageError(
                    f"{folder / rivals[0]} would be taken for a part of this split. Remove it, or choose another --out."
                )
            for name, part in self.parts.items():
                fill(scratch / (name + self.format.suffix), self.format, map(at_origin, part), self.output)

    def _earlier(self, folder: Path) -> list[str]:
        """The files of a split of 0.2.0: its parts, byte for byte, of records that the corpus still has."""
        paths, quiet = [folder / (name + self.format.suffix) for name in PARTS], replace(self.output, report=_ignore)
        with suppress(LowresNerError):
            stored = [path.read_bytes() if path.is_file() else b"" for path in paths]
            files = [path for path in paths if path.is_file()]
            found = [doc for path in files for doc in read(path, language=quiet.language, report=_ignore)]
            if found and set(map(_labels, found)) <= set(map(_labels, self.documents)):
                for ratio, seed in product((self.ratio, USUAL_RATIO), (self.seed, 0)):
                    parts = divide_evenly(found, ratio, seed, by_source=False)
                    if stored == [b"".join(self.format.encoded(part, quiet)) for part in parts]:
                        return [path.name for path in files]
        return []


def _ignore(_: Finding) -> None:
    pass


def _labels(document: Document) -> tuple[object, ...]:
    """Without spaces, which a format of tokens does not keep."""
    return "".join(document.text.split()), *(("".join(span.text.split()), span.label) for span in document.entities)
