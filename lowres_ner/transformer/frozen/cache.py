"""Word vectors kept on disk, so that the encoder reads each passage once.

Much of a text can be recovered from its vectors, so the cache is for its owner's eyes alone.
"""

import hashlib
import json
import logging
import os
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from lowres_ner.errors import UsageError

log = logging.getLogger("lowres_ner")
DEFAULT_MEGABYTES = 2000
_SETUP = """
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = FULL;
CREATE TABLE IF NOT EXISTS entries (id INTEGER PRIMARY KEY, key BLOB UNIQUE, used REAL, size INTEGER);
CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, data BLOB);
PRAGMA foreign_keys = ON;
"""
_EVICT = """
DELETE FROM entries WHERE id IN (
    SELECT id FROM (SELECT id, sum(size) OVER (ORDER BY used DESC, id) AS total FROM entries) WHERE total > ?
)
"""


def cache_folder() -> Path:
    """LOWRES_NER_CACHE, or the system's place for caches. Anything in it may be deleted between commands."""
    import pooch

    return Path(os.environ.get("LOWRES_NER_CACHE") or pooch.os_cache("lowres-ner"))


def passage_key(encoder: str, forms: Sequence[str]) -> bytes:
    return hashlib.sha256(json.dumps([encoder, list(forms)]).encode()).digest()


class VectorCache:
    """Bytes by key in one SQLite file, which several processes may share.

    Above its cap, the entries that were used longest ago are dropped. A cache that cannot be used costs time and a
    warning, never the job.
    """

    def __init__(self) -> None:
        megabytes = os.environ.get("LOWRES_NER_CACHE_MB") or str(DEFAULT_MEGABYTES)
        if not megabytes.isdecimal():
            raise UsageError(f'LOWRES_NER_CACHE_MB is "{megabytes}". Give a whole number, or 0 to keep no vectors.')
        self.path, self.cap = cache_folder() / "vectors.sqlite", min(int(megabytes), 10**9) * 10**6

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}

        def read(database: sqlite3.Connection) -> None:
            query = "SELECT key, data FROM entries JOIN vectors USING (id) WHERE key = ?"
            found.update(row for key in keys for row in database.execute(query, [key]).fetchall())
            database.executemany("UPDATE entries SET used = ? WHERE key = ?", [(time.time(), key) for key in found])

        self._transact(read)
        return found

    def put(self, items: Mapping[bytes, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            for key, data in items.items():
                entry = (key, time.time(), len(data))
                added = database.execute("INSERT OR IGNORE INTO entries (key, used, size) VALUES (?, ?, ?)", entry)
                if added.rowcount:
                    database.execute("INSERT INTO vectors VALUES (?, ?)", (added.lastrowid, data))
            if (database.execute("SELECT sum(size) FROM entries").fetchone()[0] or 0) > self.cap:
                database.execute(_EVICT, [self.cap])

        self._transact(write)

    def _transact(self, work: Callable[[sqlite3.Connection], None]) -> None:
        if not self.cap:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # SQLite gives its journal the same mode.
            with closing(sqlite3.connect(self.path, timeout=60)) as database:
                database.executescript(_SETUP)
                with database:
                    work(database)
        except (OSError, sqlite3.Error) as error:
            self.cap = 0
            log.warning("word vectors are not cached, as %s cannot be used (%s). It may be deleted.", self.path, error)
