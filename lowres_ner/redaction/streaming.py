"""Redacting inputs without storing anything."""

from collections.abc import Callable, Sequence

from lowres_ner.errors import LowresNerError
from lowres_ner.redaction.inputs import Input, groups, in_one_case, is_the_inputs_fault, propose
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.placeholders import Redaction
from lowres_ner.redaction.proposer import Found
from lowres_ner.redaction.redactor import Redactor
from lowres_ner.redaction.reporting import Tally

Each = Callable[[Redaction], None]
_Proposed = tuple[Input, list[Page], list[Found]]


def redact_each(redactor: Redactor, inputs: Sequence[Input], format: str | None, case: bool, each: Each) -> None:
    """Hand the result for every page or record to `each`. An input that fails gives none."""
    tally, waiting = Tally(), list[_Proposed]()
    for item in inputs:
        if waiting and not (case and item.folder == waiting[0][0].folder):
            _apply(redactor, waiting, each, tally)
        try:
            pages = item.pages(redactor.language, format)
            waiting.append((item, pages, propose(redactor, in_one_case(pages) if case else pages)))
        except LowresNerError as error:
            if not is_the_inputs_fault(error):
                raise
            tally.fail(error)
    _apply(redactor, waiting, each, tally)
    tally.finish("Names get missed, so read every text. With --out, `lowres-ner review` can correct it.")


def _apply(redactor: Redactor, waiting: list[_Proposed], each: Each, tally: Tally) -> None:
    pages, found = [page for _, own, _ in waiting for page in own], [item for _, _, own in waiting for item in own]
    results = (
        result
        for group in groups(pages)
        for result in redactor.apply([pages[at] for at in group], [found[at] for at in group])
    )
    for item, own, _ in waiting:
        done = [next(results) for _ in own]
        tally.add(item.name, done)
        for redaction in done:
            each(redaction)
    waiting.clear()
