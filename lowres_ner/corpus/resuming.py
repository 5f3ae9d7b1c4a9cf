"""The work of a long tagging job, kept so that a killed job goes on with no document lost or doubled."""

import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from lowres_ner.corpus.cursors import InputCursor, Positioned
from lowres_ner.corpus.writing import lines
from lowres_ner.errors import UsageError
from lowres_ner.files import PARTIAL, contents, make_folder, real_path, record_output, write_json

log = logging.getLogger("lowres_ner")
SECONDS_BETWEEN_SAVES = 1.0
_DOCUMENTS, _PROGRESS = "documents.jsonl", "progress.json"


class Progress(BaseModel):
    """What `progress.json` holds. Only the first `size` bytes of the documents' file are trusted."""

    version: int = 1
    identity: dict[str, object]
    cursor: InputCursor = Field(InputCursor(), alias="place")
    size: int = 0
    documents: int = 0
    errors: dict[str, None] = {}


def work_folder(out: Path) -> Path:
    """Beside the output, wherever a link leads, or inside it if it is a folder that exists."""
    real = real_path(out)
    return real / f"{PARTIAL}unfinished" if real.is_dir() else real.with_name(f"{real.name}.unfinished")


class ResumableOutput:
    """Tagged documents as JSON lines in a private folder, with the cursor up to which the input is done."""

    def __init__(self, out: Path, identity: Mapping[str, object], force: bool) -> None:
        self.folder = work_folder(out)
        self.path = self.folder / _DOCUMENTS
        if self.folder.is_file() or set(contents(self.folder)) - {_DOCUMENTS, _PROGRESS, "lock"}:
            raise UsageError(f"{self.folder} holds something else, which would be lost. Choose another --out.")
        self.progress = self._earlier(identity, force) or Progress(identity=dict(identity), place=InputCursor())
        if self.progress.documents:
            log.info("Continuing after %d documents.", self.progress.documents)
        make_folder(self.folder, private=True)
        record_output(self.folder, (), private=True)
        self._save()
        self.path.touch(0o600)

    def _earlier(self, identity: Mapping[str, object], force: bool) -> Progress | None:
        if not (self.folder / _PROGRESS).is_file():
            return None
        with suppress(ValidationError):
            saved = Progress.model_validate_json((self.folder / _PROGRESS).read_bytes())
            if changed := [key for key, value in identity.items() if saved.identity.get(key) != value]:
                if force or not saved.documents:
                    return None
                raise UsageError(
                    f"{self.folder} holds an unfinished job with another {' and '.join(changed)}. Repeat its "
                    "command to continue it, choose another --out, or pass --force to start anew."
                )
            if saved.size <= (self.path.stat().st_size if self.path.is_file() else 0):
                return saved
        log.warning("the unfinished job in %s is damaged, so tagging starts from the beginning.", self.folder)
        return None

    def _save(self) -> None:
        write_json(self.folder / _PROGRESS, self.progress.model_dump(by_alias=True), private=True)

    def extend(self, tagged: Iterator[Positioned]) -> None:
        """Append the documents, and save the progress about once a second and at the end."""
        size, count = self.progress.size, self.progress.documents
        cursor, saved = self.progress.cursor, time.monotonic()
        with self.path.open("ab") as file:

            def save() -> None:
                file.flush()
                os.fsync(file.fileno())
                self.progress.cursor, self.progress.size, self.progress.documents = cursor, size, count
                self._save()

            file.truncate(size)
            for cursor, document in tagged:  # noqa: B007 (`save` reads it)
                size, count = size + file.write(lines(document).encode()), count + 1
                if time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
                    save()
                    saved = time.monotonic()
            save()
