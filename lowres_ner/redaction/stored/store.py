"""A stored redaction's documents as their proposals and the reviewer's decisions leave them."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import digest, digest_files
from lowres_ner.plugin import Language, LanguageSpec, registry
from lowres_ner.redaction.decisions import Decision, Decisions
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.placeholders import Placeholders, Redaction
from lowres_ner.redaction.proposals import Proposal
from lowres_ner.redaction.proposer import Found
from lowres_ner.redaction.stored.database import FILE, Database, Row, private_folder
from lowres_ner.text import Document, Source, Span

ORIGINALS = "originals"
_META = ("ocr", "tables", "covered", "notes")


class Store:
    """The redaction that is published in the folder `out`. Without a `language`, it must exist already."""

    def __init__(self, out: Path, language: Language | None = None) -> None:
        self.out, self.private = out, private_folder(out)
        if language is None and not (self.private / FILE).is_file():
            raise DataError(f"there is no redaction here, as {self.private} is missing. Give redact's --out.", out)
        self.database = Database(self.private / FILE)
        if language:
            self.database.set("language", language.spec.model_dump(mode="json"))
        elif not (spec := self.database.setting("language")):
            raise DataError("this redaction was stopped before its first file. Repeat the redact command.", out)
        self.language = language or registry.languages.restore(LanguageSpec.model_validate(spec))
        self._decisions = Decisions({}, self.language)

    def pages(self, row: Row) -> list[Page]:
        return [
            Page(
                Document(
                    page["text"],
                    [Span(*span) for span in page["entities"]],
                    meta=page["meta"],
                    source=Source(row.source, page["line"], page["page"]),
                ),
                self.language,
                page["group"],
            )
            for page in self.database.content(row.number, "pages")
        ]

    def save_pages(self, number: int, pages: Sequence[Page]) -> None:
        saved = [
            {
                "text": page.text,
                "group": page.group,
                "entities": [(span.start, span.end, span.label) for span in page.document.entities],
                "meta": {key: page.document.meta[key] for key in _META if key in page.document.meta},
                "line": page.document.source and page.document.source.line,
                "page": page.document.source and page.document.source.page,
            }
            for page in pages
        ]
        self.database.set_content(number, "pages", saved)

    def save_found(self, number: int, pages: Sequence[Page], found: Sequence[Found]) -> None:
        """Save the findings, and the stems by which a decision finds the documents that it bears on."""
        self.database.set_content(number, "found", found)
        keys = {entry.key for page in pages for entry in page.entries}
        stems = {stem for key in keys for stem in pages[0].lists.stems(key)}
        self.database.run("INSERT OR REPLACE INTO stems VALUES (?, ?)", number, f" {' '.join(sorted(stems))} ")

    def found(self, number: int) -> list[Found]:
        saved = self.database.content(number, "found")
        return [Found(_proposals(values), _proposals(names), spared) for values, names, spared in saved]

    def with_stem(self, stem: str) -> list[int]:
        """The numbers of the documents that have a form of this stem."""
        return [n for (n,) in self.database.run("SELECT number FROM stems WHERE instr(stems, ?)", f" {stem} ")]

    @property
    def decisions(self) -> Decisions:
        """The decisions as they now are. Another process may have added or undone some."""
        known = self._decisions.by_id
        saved = self.database.run("SELECT id, decision FROM decisions ORDER BY id")
        if [id_ for id_, _ in saved] != list(known):
            by_id = {id_: known.get(id_) or Decision.model_validate_json(decision) for id_, decision in saved}
            self._decisions = Decisions(by_id, self.language)
        return self._decisions

    def forget_decisions(self) -> None:
        """Drop what is cached, since a transaction that failed may give its ids to other decisions."""
        self._decisions = Decisions({}, self.language)

    def placeholders(self, row: Row, needed: Collection[str] | None = None) -> Placeholders:
        """The placeholders of a document, or of its case, with the reviewer's joins.

        A case may have very many, so only the `needed` identities are loaded if they all have one already.
        """
        query, saved = "SELECT identity, placeholder FROM placeholders WHERE scope = ?", dict[str, str]()
        if needed is not None:
            joined = (name for own in self.decisions.by_id.values() if own.action == "join" for name in own.subjects)
            for identity in {*needed, *joined}:
                saved.update(self.database.run(f"{query} AND identity = ?", row.scope, identity))
        if needed is None or not saved.keys() >= {*needed}:
            saved = dict(self.database.run(query, row.scope))
        placeholders = Placeholders(saved)
        given = placeholders.given
        for decision in self.decisions.by_id.values():
            joins = decision.action == "join" and all(identity in given for identity in decision.subjects)
            if joins and self.database.row(decision.number).scope == row.scope:
                placeholders.joined[given[decision.subjects[0]]] = given[decision.subjects[1]]
        return placeholders

    def save_placeholders(self, scope: str, placeholders: Placeholders, known: int) -> None:
        """Save those that were given after the first `known`."""
        for identity, placeholder in list(placeholders.given.items())[known:]:
            self.database.run("INSERT INTO placeholders VALUES (?, ?, ?)", scope, identity, placeholder)

    def decided(self, row: Row, pages: Sequence[Page], decisions: Decisions | None = None) -> list[list[Proposal]]:
        proposed = [_proposals(page) for page in self.database.content(row.number, "proposals")]
        return (decisions or self.decisions).apply(row.number, pages, proposed)

    def redactions(self, row: Row) -> list[Redaction]:
        """A document's pages, redacted. It has none until `redact` has finished with it."""
        if not row.linked:
            return []
        with self.database.transaction(writes=False):
            decided = self.decided(row, pages := self.pages(row))
            needed = {proposal.identity for own in decided for proposal in own if proposal.hides}
            return _applied(pages, decided, self.placeholders(row, needed))

    def refresh(self, numbers: Iterable[int]) -> list[int]:
        """Work these documents out again, withdraw the outputs that are out of date, and say which changed."""
        changed, scopes = [], dict[str, tuple[Placeholders, int]]()
        with self.database.transaction():
            decisions = self.decisions
            for row in map(self.database.row, dict.fromkeys(numbers)):
                if not row.linked:
                    continue
                if row.scope not in scopes:
                    scopes[row.scope] = (placeholders := self.placeholders(row)), len(placeholders.given)
                pages = self.pages(row)
                done = _applied(pages, self.decided(row, pages, decisions), scopes[row.scope][0])
                spans = [[(span.start, span.end) for span in page.hidden] for page in done]
                state = digest([row.digest, spans, [page.text for page in done], decisions.kept_pictures(row.number)])
                doubts = sum(len(page.doubtful) for page in done)
                if (state, doubts) != (row.state, row.doubts):
                    changed.append(row.number)
                    self.database.update(row.number, state=state, hidden=sum(map(len, spans)), doubts=doubts)
                if state != row.state:
                    self.withdraw(row)
            for scope, (placeholders, known) in scopes.items():
                self.save_placeholders(scope, placeholders, known)
        return changed

    def withdraw(self, row: Row) -> None:
        """Take a document's output out of the shared folder, unless someone has changed it."""
        if self.is_own_output(row):
            (self.out / row.output).unlink()
            self.database.update(row.number, published="")

    def is_own_output(self, row: Row) -> bool:
        path = self.out / row.output
        return bool(row.file_digest) and path.is_file() and digest_files([path]) == row.file_digest


def _applied(pages: Sequence[Page], decided: Sequence[list[Proposal]], placeholders: Placeholders) -> list[Redaction]:
    for page in pages:
        placeholders.reserve(page.text)
    return [placeholders.apply(page.document, own) for page, own in zip(pages, decided, strict=True)]


def _proposals(saved: Iterable[Sequence[object]]) -> list[Proposal]:
    return list(map(Proposal._make, saved))
