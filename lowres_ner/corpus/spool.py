"""The output of a long tagging job, kept so that a killed job goes on with no document lost or doubled."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lowres_ner.corpus.writing import lines
from lowres_ner.errors import UsageError
from lowres_ner.files import contents, discard, locked, read_json, refuse_overwrite, write_json, writing
from lowres_ner.text import Document

SECONDS_BETWEEN_SAVES = 1.0
DOCUMENTS, PROGRESS, LOCK = "documents.jsonl", "progress.json", "lock"


@dataclass(frozen=True)
class Place:
    """A point in the input: `done` documents into file number `file`, whose texts have this checksum."""

    file: int = 0
    done: int = 0
    checksum: int = 0


@dataclass
class Spool:
    """JSON lines in a folder beside the output. Only the bytes that `progress.json` counts are trusted."""

    folder: Path
    identity: Mapping[str, object]
    place: Place = Place()
    size: int = 0
    documents: int = 0
    errors: dict[str, None] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return self.folder / DOCUMENTS

    def resume(self, force: bool) -> None:
        state = self.folder / PROGRESS
        if not state.is_file():
            return
        saved = read_json(state)
        whole = self.path.is_file() and self.path.stat().st_size >= saved["size"]
        changed = [key for key in self.identity if saved["identity"].get(key) != self.identity[key]]
        if whole and not changed:
            self.place, self.size, self.documents = Place(**saved["place"]), saved["size"], saved["documents"]
            self.errors = dict.fromkeys(saved["errors"])
        elif changed and not force:
            raise UsageError(
                f"{self.folder} holds an unfinished job with another {' and '.join(changed)}. Repeat its command "
                "to continue it, choose another --out, or pass --force to start anew."
            )
        else:
            state.unlink()

    def fill(self, tagged: Iterator[tuple[Place, Document]]) -> None:
        with self.path.open("ab") as file:
            file.truncate(self.size)
            saved = time.monotonic()
            for self.place, document in tagged:
                self.size += file.write(lines(document).encode())
                self.documents += 1
                if time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
                    file.flush()
                    os.fsync(file.fileno())
                    write_json(self.folder / PROGRESS, asdict(self) | {"folder": None})
                    saved = time.monotonic()


def spool_folder(out: Path) -> Path:
    return out.absolute().with_name(f"{out.absolute().name}.unfinished")


@contextmanager
def spooling(out: Path, identity: Mapping[str, object], force: bool) -> Iterator[Spool]:
    spool = Spool(spool_folder(out), identity)
    refuse_overwrite(out, force)
    if spool.folder.is_file() or set(contents(spool.folder)) - {DOCUMENTS, PROGRESS, LOCK}:
        raise UsageError(f"{spool.folder} holds something else, which would be lost. Choose another --out.")
    with locked(out, spool.folder / LOCK, by="job"), writing(out):
        spool.resume(force)
        yield spool
    discard(spool.folder)
