"""An SQLite file that holds a user's work: each transaction is on disk when it ends, and errors name the file."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError, UsageError, WriteError

_WAIT_SECONDS = 60


class SqliteFile:
    """A connection to an existing file, which several threads may share. It has a table of `settings`.

    The journal is deleted after each transaction, so the one file is always whole. SQLite gives it the file's mode.

    Args:
        path: The file.
        kind: What it holds, for messages.
        version: The latest format version that this release reads. A later one is refused.
        tables: The script that fills a file which is still empty.
    """

    def __init__(self, path: Path, kind: str, version: int, tables: str) -> None:
        self.path, self._lock = path, threading.RLock()
        with self._explained():
            address = f"{path.absolute().as_uri()}?mode=rw"
            self._connection = sqlite3.connect(
                address, _WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
            )
            self._connection.execute("PRAGMA synchronous = EXTRA")
            (found,) = self._connection.execute("PRAGMA user_version").fetchone()
            if found == 0:
                self._connection.executescript(tables)
        if found > version:
            self.close()
            raise DataError(
                f"this {kind} has format version {found}, and this release reads up to {version}. Upgrade lowres-ner.",
                path,
            )

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def damaged(self, cause: object) -> DataError:
        return DataError(f"this is damaged ({cause}). Restore it from a copy.", self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:  # SQLite's own message quotes the damage.
            raise self.damaged("its tables cannot be read") from error
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")
            if kind.startswith("SQLITE_BUSY"):
                raise UsageError(f"another command is writing {self.path}. Wait for it, and try again.") from error
            if kind.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
                fix = "Check the disk's space and the file's permissions"
                raise WriteError(f"{self.path}: could not be written ({error}). {fix}.") from error
            if kind.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise self.damaged(error) from error
            raise

    @contextmanager
    def transaction(self, writes: bool = True) -> Iterator[None]:
        """All that is written inside is on disk when the outermost block ends, or none of it is."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            with self._connection:
                yield

    def run(self, statement: str, *values: object) -> list[Any]:
        with self.transaction(writes=not statement.startswith("SELECT")):
            return self._connection.execute(statement, values).fetchall()

    def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self.transaction():
            self._connection.executemany(statement, rows)

    def setting(self, name: str) -> Any:
        found = self.run("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else None

    def set(self, name: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))
