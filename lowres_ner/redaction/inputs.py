"""The inputs of a redaction: files, stdin or documents, each read whole or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lowres_ner.corpus.inputs import STDIN, list_files, read_inputs
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.files import StrPath, printable, real_path
from lowres_ner.plugin import Language
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposer import Found
from lowres_ner.redaction.redactor import Redactor
from lowres_ner.text import Document


@dataclass(frozen=True)
class Input:
    """A file, a document, or else stdin. `folder` is the folder that the user named for it, if any."""

    path: Path | None = None
    document: Document | None = None
    folder: str = ""

    @property
    def name(self) -> str:
        return printable(self.path) if self.path else "<document>" if self.document else STDIN

    def pages(self, language: Language, format: str | None) -> list[Page]:
        """All its pages or records. Records do not share their names, so each is a group of its own."""
        paths = [self.path] if self.path else None
        documents = [self.document] if self.document else list(read_inputs(paths, language, format=format, whole=True))
        if not documents:
            raise DataError("there is no text in this file.", self.name)
        paged = len(documents) == 1 or all(d.source and d.source.page is not None for d in documents)
        return [Page(document, language, "" if paged else f"{number}:") for number, document in enumerate(documents)]


def list_inputs(given: Iterable[StrPath | Document] | None, lists: Iterable[StrPath] = ()) -> list[Input]:
    """The inputs, each once, with a folder's files in sorted order but without the `lists`. For None, it is stdin."""
    if given is None:
        return [Input()]
    given = list(given)
    files = list_files(item for item in given if not isinstance(item, Document))
    folders = [Path(item) for item in given if not isinstance(item, Document) and Path(item).is_dir()]
    inputs: dict[object, Input] = {}
    for path in files:
        folder = next((folder for folder in folders if path.is_relative_to(folder)), None)
        inputs.setdefault(real_path(path), Input(path, folder=printable(real_path(folder)) if folder else ""))
    for list_file in lists:
        inputs.pop(real_path(list_file), None)
    documents = [Input(document=item) for item in given if isinstance(item, Document)]
    return [*inputs.values(), *documents]


def groups(pages: Sequence[Page]) -> Iterator[list[int]]:
    """The positions of the pages that share their names, group by group."""
    positions: dict[str, list[int]] = {}
    for position, page in enumerate(pages):
        positions.setdefault(page.group, []).append(position)
    return iter(positions.values())


def in_one_case(pages: Iterable[Page]) -> list[Page]:
    """The pages, which now all share their names."""
    pages = list(pages)
    for page in pages:
        page.group = ""
    return pages


def propose(redactor: Redactor, pages: Sequence[Page]) -> list[Found]:
    """The findings for one input. It raises if none of it can be read."""
    (found,) = redactor.propose([pages])
    if isinstance(found, LowresNerError):
        raise found
    return found


def is_the_inputs_fault(error: LowresNerError) -> bool:
    """Whether the other inputs can go on after this error."""
    return not isinstance(error, UsageError | OSError)
