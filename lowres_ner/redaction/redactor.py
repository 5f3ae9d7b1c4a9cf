"""The redactor: it proposes what to hide, joins the mentions of one text or case, and applies placeholders."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.schemas import known_types
from lowres_ner.errors import LowresNerError, UsageError
from lowres_ner.redaction.identities import identify
from lowres_ner.redaction.lists import Lists, UserLists, read_lists
from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.neighbours import mark_initials_of_repeats
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.page_breaks import page_breaks, values_across
from lowres_ner.redaction.placeholders import Placeholders, Redaction
from lowres_ner.redaction.proposals import Proposal, Reason, without_overlaps
from lowres_ner.redaction.proposer import Found, Proposer
from lowres_ner.redaction.repeats import mark_repeats
from lowres_ner.redaction.types import HiddenTypes
from lowres_ner.redaction.values import repeated_values
from lowres_ner.tagging.tagger import OnError, Tagger
from lowres_ner.text import Document

# Short texts are tagged together until they have this many characters.
_BATCH = 50_000
# These hide only what nothing else does, so that unhiding one shows no name.
_LAST = (Reason.OCR, Reason.COVERED)


class Redactor:
    """Replaces people, places, private numbers and whatever it cannot read with placeholders.

    Args:
        tagger: A loaded tagger, or several that propose together. The first one's language gives the rules.
        types: The types to hide in place of places. People stay hidden unless only some kinds of them are named.
        hide: Phrases that are always hidden, as a `Lexicon` or as files with a phrase a line.
        keep: Phrases that stay visible, in the same form.
        checkpoint: Is called between steps. It may wait, or raise to stop the work.
    """

    def __init__(
        self,
        tagger: Tagger | Sequence[Tagger],
        types: Sequence[str] | None = None,
        *,
        hide: Lists | None = None,
        keep: Lists | None = None,
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        self.taggers = list(tagger) if isinstance(tagger, Sequence) else [tagger]
        if not self.taggers:
            raise UsageError("a redactor needs a model.")
        if any(tagger.manifest.starter for tagger in self.taggers):
            raise UsageError(
                "this model was trained on the starter corpus, which is only a demonstration, and would miss "
                "real names. Train one on real labelled text, or with no labels use `lowres-ner run --recipe transfer`."
            )
        self.tagger, self.language = self.taggers[0], self.taggers[0].language
        schemas = (tagger.schema for tagger in self.taggers)
        self._types = HiddenTypes(schemas, None if types is None else listed(types), known_types(self.language).types)
        self.types = self._types.hidden
        self._lists = UserLists(read_lists(hide), read_lists(keep), self.language)
        self._checkpoint = checkpoint
        self.propose = Proposer(self.taggers, self._types, self._lists, checkpoint)

    def summary(self) -> str:
        """Which types are hidden and which are left, in words."""
        return self._types.summary()

    def __call__(self, text: str | Document) -> Redaction:
        return next(self.pipe([text]))

    def pipe(
        self, texts: Iterable[str | Document], *, on_error: OnError | None = None, case: bool = False
    ) -> Iterator[Redaction]:
        """One redaction for each text, in order.

        Args:
            texts: Texts or documents. Consecutive pages of one file share their names and placeholders.
            on_error: Takes the error of a text that cannot be read, which is then left out. Without it, that raises.
            case: All the texts share their names and placeholders.
        """
        if isinstance(texts, str):
            raise UsageError("pipe takes many texts. For one, call the redactor itself: redactor(text).")
        results = self._proposed(texts, on_error)
        if case:
            whole = list(results)
            results = iter([([p for pages, _ in whole for p in pages], [f for _, found in whole for f in found])])
        for pages, found in results:
            yield from self.apply(pages, found)

    def _proposed(
        self, texts: Iterable[str | Document], on_error: OnError | None
    ) -> Iterator[tuple[list[Page], list[Found]]]:
        for batch in self._batches(texts):
            for pages, found in zip(batch, self.propose(batch), strict=True):
                if not isinstance(found, LowresNerError):
                    yield pages, found
                elif on_error:
                    on_error(found)
                else:
                    raise found

    def _batches(self, texts: Iterable[str | Document]) -> Iterator[list[list[Page]]]:
        batch, size = list[list[Page]](), 0
        for _, documents in groupby(map(_as_document, texts), _file_of):
            batch.append([Page(document, self.language) for document in documents])
            if (size := size + sum(len(page.text) + 1 for page in batch[-1])) >= _BATCH:
                yield batch
                batch, size = [], 0
        yield batch

    def link(self, pages: Sequence[Page], found: Sequence[Found]) -> tuple[list[list[Proposal]], dict[str, str]]:
        """The final proposals for pages that share their names, and the short names that were joined to full ones."""
        texts = [MarkedText(page, own.names) for page, own in zip(pages, found, strict=True)]
        for marked, own in zip(texts, found, strict=True):
            marked.spared.update(index for start, end in own.spared for index in marked.page.covering(start, end))
        self._checkpoint()
        mark_repeats(texts, breaks := list(page_breaks(pages)))
        self._checkpoint()
        for marked in texts:
            mark_initials_of_repeats(marked)
        names, joined = identify(texts)
        linked, repeats = [], repeated_values(pages, [own.values for own in found])
        crossing = values_across(breaks, len(pages))
        for marked, own, mentions, again, parts in zip(texts, found, names, repeats, crossing, strict=True):
            self._checkpoint()
            page = marked.page
            values, rest = ([v for v in own.values if (v.reason in _LAST) == last] for last in (False, True))
            proposals = without_overlaps(page.text, [*parts, *values, *again, *mentions, *rest, *marked.doubtful()])
            linked.append(self._lists.unhide(page, proposals))
        return linked, joined

    def apply(self, pages: Sequence[Page], found: Sequence[Found]) -> list[Redaction]:
        """Redact pages that share their names and placeholders, with no decision by a reviewer."""
        placeholders = Placeholders()
        for page in pages:
            placeholders.reserve(page.text)
        linked, _ = self.link(pages, found)
        return [placeholders.apply(page.document, own) for page, own in zip(pages, linked, strict=True)]


def _as_document(text: str | Document) -> Document:
    if not isinstance(text, str | Document):
        raise UsageError(f"a redactor takes str or Document, not {type(text).__name__}.")
    return Document(text) if isinstance(text, str) else text


def _file_of(document: Document) -> object:
    source = document.source
    return source.file if source and source.page is not None else object()
