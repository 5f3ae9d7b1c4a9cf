"""What `redact` says about its work: what it hid, what it could not read, and its doubts."""

import logging
from collections import Counter
from collections.abc import Sequence

from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.redaction.placeholders import Redaction
from lowres_ner.redaction.unread import UNREAD

log = logging.getLogger("lowres_ner")
_DOUBTS_SHOWN = 10


class Tally:
    """Counts the results of one command, and tells the user of each doubt and error as it comes."""

    def __init__(self) -> None:
        self.errors = self._files = self._doubts = self._unsure = 0
        self._labels: Counter[str] = Counter()

    def fail(self, error: LowresNerError | str) -> None:
        log.error("%s", error)
        self.errors += 1

    def add(self, name: str, pages: Sequence[Redaction]) -> None:
        self._files += 1
        labels = Counter(span.label for page in pages for span in page.hidden)
        self._labels += labels
        self._unsure += sum(sum(page.unsure) for page in pages)
        if labels[UNREAD]:
            log.warning("%s: hid %d passage(s) that no model can read.", name, labels[UNREAD])
        for page in pages:
            for span, reason in zip(page.doubtful, page.doubt_reasons, strict=True):
                self._doubts += 1
                if self._doubts <= _DOUBTS_SHOWN:
                    text = " ".join(span.text.split())
                    log.info('Doubtful, and left visible in %s: "%s" (%s).', page.original.source or name, text, reason)

    def finish(self, advice: str) -> None:
        """Give the totals, and raise a DataError if any input failed."""
        if self._files:
            hidden = ", ".join(f"{count} {label}" for label, count in self._labels.most_common()) or "nothing"
            log.info(
                "Files: %d. Hidden: %s. Hidden though unsure: %d. Doubtful words left visible: %d.\n%s",
                *(self._files, hidden, self._unsure, self._doubts, advice),
            )
        if self.errors:
            raise DataError(f"{self.errors} of the inputs could not be redacted. The messages above say why.")
