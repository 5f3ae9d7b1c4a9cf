"""The first step: what the models and the rules find on each page by itself."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.plugin import extractor_for_content, registry
from lowres_ner.plugin.text_extractors import HEAD_BYTES
from lowres_ner.redaction.addresses import find_addresses
from lowres_ner.redaction.dates import find_birth_dates
from lowres_ner.redaction.lists import UserLists
from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.names import mark_names, mark_places
from lowres_ner.redaction.neighbours import mark_capitals, mark_neighbours
from lowres_ner.redaction.numbers import find_language_patterns, find_numbers, find_scanned_digits
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason
from lowres_ner.redaction.scores import mark_entities, mark_possible_people, mark_scores
from lowres_ner.redaction.tables import find_private_cells
from lowres_ner.redaction.types import PERSON, HiddenTypes
from lowres_ner.redaction.unread import Passage, can_read, find_unread, passages
from lowres_ner.redaction.values import by_value
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document


class Found(NamedTuple):
    """What was found on one page.

    Attributes:
        values: Numbers, addresses and unread text. Where they overlap, the earlier counts.
        names: People, places and other entities, in whole words, and doubts.
        spared: The spans of the kinds of people that the user chose to leave.
    """

    values: Sequence[Proposal]
    names: Sequence[Proposal]
    spared: Sequence[Sequence[int]]


class Proposer:
    """Runs several taggers and the rules over pages."""

    def __init__(
        self, taggers: Sequence[Tagger], types: HiddenTypes, lists: UserLists, checkpoint: Callable[[], None]
    ) -> None:
        self._taggers, self._types, self._lists, self._checkpoint = taggers, types, lists, checkpoint

    def __call__(self, texts: Sequence[Sequence[Page]]) -> list[list[Found] | LowresNerError]:
        """The findings for each text's pages, or the error of a text of which nothing can be read."""
        pages = [page for text in texts for page in text]
        marks, parts = list(map(MarkedText, pages)), list(map(passages, pages))
        self._checkpoint()
        read, errors = self._tag(marks, parts)
        results: list[list[Found] | LowresNerError] = []
        first = 0
        for text in texts:
            numbers = range(first, first := first + len(text))
            lettered = [(n, part) for n in numbers for part in parts[n] if part.script]
            if error := next(filter(None, map(_markup_error, text)), None):
                results.append(error)
            elif lettered and not any(part in read[n] for n, part in lettered):
                number, part = lettered[0]
                results.append(errors.get(number) or self._script_error(pages[number], part))
            else:
                results.append([self._finish(marks[n], parts[n], read[n]) for n in numbers])
        return results

    def _tag(
        self, marks: Sequence[MarkedText], parts: Sequence[Sequence[Passage]]
    ) -> tuple[dict[int, set[Passage]], dict[int, LowresNerError]]:
        read: defaultdict[int, set[Passage]] = defaultdict(set)
        errors: dict[int, LowresNerError] = {}
        for tagger in self._taggers:
            chosen: list[tuple[int, Passage]] = []
            documents: list[Document] = []
            for number, marked in enumerate(marks):
                page, faults = marked.page, list[LowresNerError]()
                for part in parts[number]:
                    document = Document(page.text[part.start : part.end], id=len(chosen), source=page.document.source)
                    if can_read(page, part, tagger.language, tagger.script) and tagger.accepts(document, faults.append):
                        chosen.append((number, part))
                        documents.append(document)
                errors |= dict.fromkeys([number], faults[0]) if faults else {}
            # A passage that fails here is left out, and so counts as unread.
            for analysis in tagger.cautious().analyse(documents, on_error=lambda _: None):
                number, part = chosen[int(analysis.document.id or 0)]
                mark_scores(marks[number], analysis, part.start, tagger.schema.labels, self._types)
                read[number].add(part)
        return read, errors

    def _finish(self, marked: MarkedText, parts: Sequence[Passage], read: set[Passage]) -> Found:
        page = marked.page
        mark_entities(marked, page.document.entities, self._types, Reason.LABELLED)
        cells = list(find_private_cells(page))
        for cell in cells:
            if cell.label == PERSON:
                marked.mark_entity(page.covering(cell.start, cell.end), PERSON, cell.reason)
        places = [mark_places] if self._types.hides_places else []
        for step in (mark_names, mark_possible_people, mark_capitals, mark_neighbours, *places, self._lists.mark):
            self._checkpoint()
            step(marked)
        values = [cell for cell in cells if cell.label == "BIRTHDATE"]
        for find in (find_addresses, find_language_patterns, find_numbers):
            self._checkpoint()
            values += find(page)
        values += [*find_birth_dates(marked, values), *(cell for cell in cells if cell.label != PERSON)]
        self._checkpoint()
        unread = find_unread(marked, sorted(read), [part for part in parts if part.script and part not in read])
        values = _absorbed([*values, *unread])
        spared = [page.span(range(index, index + 1)) for index in sorted(marked.spared)]
        return Found([by_value(page, v) for v in (*values, *find_scanned_digits(page))], marked.proposals(), spared)

    def _script_error(self, page: Page, part: Passage) -> DataError:
        models = "; ".join(f"{tagger.language.name}, {tagger.script}" for tagger in self._taggers)
        known = any(script.code == part.script for script in page.language.scripts)
        what = f"does not read as {page.language.name}" if part.foreign and known else f"is in the {part.script} script"
        return DataError(
            f"this text {what}, so this model ({models}) cannot read it. Add a --model that can.", page.document.source
        )


def _absorbed(values: Sequence[Proposal]) -> list[Proposal]:
    """Where values overlap, the longest comes first, so that a number is not cut out of the item that holds it."""
    return sorted(values, key=lambda value: value.start - value.end)


def _markup_error(page: Page) -> DataError | None:
    head = page.text[:HEAD_BYTES].encode(errors="replace")
    if extractor := extractor_for_content(head, registry.text_extractors.values()):
        return DataError(
            f"this is {extractor.name} and not plain text, so its names cannot be read. Give it as a file of its own.",
            page.document.source,
        )
    return None
