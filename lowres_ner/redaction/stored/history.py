"""Recording and undoing decisions, and finding the documents that each bears on."""

from collections.abc import Sequence

from lowres_ner.errors import UsageError
from lowres_ner.redaction.decisions import Anchor, Decision
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.stored.database import Row
from lowres_ner.redaction.stored.store import Store
from lowres_ner.redaction.word_lists import word_lists
from lowres_ner.text import Offsets


def record(store: Store, decision: Decision) -> list[int]:
    """Save a decision, and return the numbers of the documents that it changed, with its own first."""
    try:
        with store.database.transaction():
            store.database.run("INSERT INTO decisions (decision) VALUES (?)", decision.model_dump_json())
            return _refresh(store, decision)
    except BaseException:
        store.forget_decisions()
        raise


def undo(store: Store) -> list[int]:
    """Delete the last decision, if there is one."""
    with store.database.transaction():
        if not (decisions := store.decisions.by_id):
            return []
        decision = decisions[last := max(decisions)]
        store.database.run("DELETE FROM decisions WHERE id = ?", last)
        if decision.action == "read":
            store.database.update(decision.number, read=decision.value)
        return _refresh(store, decision)


def _refresh(store: Store, decision: Decision) -> list[int]:
    numbers, lists = [decision.number], word_lists(store.language)
    for phrase in decision.phrases:
        *head, last = phrase.split(" ")
        numbers += sorted(set.intersection(*(set(store.with_stem(lists.whole(word))) for word in (*head[:1], last))))
    if decision.action == "join" and (case := store.database.row(decision.number).case_name) is not None:
        numbers += (row.number for row in store.database.rows("case_name = ?", case))
    return list(dict.fromkeys([decision.number, *store.refresh(numbers)]))


def joining(store: Store, row: Row, placeholder: str, into: str) -> Decision:
    """The decision that two placeholders are one."""
    placeholders = store.placeholders(row)
    identities = {given: identity for identity, given in placeholders.given.items()}
    for name in (placeholder, into):
        if name not in identities:
            raise UsageError(f"document {row.number} has no placeholder {name}.")
    placeholder, into = placeholders.final(placeholder), placeholders.final(into)
    if placeholder == into:
        raise UsageError(f"both are {into} already.")
    return Decision(action="join", number=row.number, subjects=[identities[placeholder], identities[into]])


def parting(store: Store, row: Row, pages: Sequence[Page], page: int, span: Offsets) -> Decision:
    """The decision that the mention at this span is not who its placeholder says."""
    placeholders = store.placeholders(row)
    mentions = [(n, p) for n, proposals in enumerate(store.decided(row, pages)) for p in proposals if p.hides]
    chosen = next((p for n, p in mentions if n == page and p.start < span[1] and span[0] < p.end), None)
    if chosen is None:
        raise UsageError("nothing is hidden there, so there is nothing to part.")
    own = placeholders.own(chosen)
    if placeholders.final(own) != own:
        return Decision(action="join", number=row.number, subjects=[chosen.identity] * 2)
    same = [(n, p) for n, p in mentions if placeholders.final(placeholders.own(p)) == own]
    wording = pages[page].text[chosen.start : chosen.end].casefold()
    alike = [(n, p) for n, p in same if pages[n].text[p.start : p.end].casefold() == wording]
    # Where all are worded alike, only the reviewer can tell them apart, one at a time.
    parted = alike if len(alike) < len(same) else [(page, chosen)]
    anchors = [Anchor.at(pages, n, p.start, p.end) for n, p in parted]
    return Decision(action="part", number=row.number, anchors=anchors, label=chosen.label)
