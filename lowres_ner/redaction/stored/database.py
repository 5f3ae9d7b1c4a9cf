"""The SQLite file that holds a redaction's texts, proposals, decisions and placeholders."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError, UsageError, WriteError
from lowres_ner.files import StrPath, real_path

VERSION = 1
FILE = "redaction.sqlite"
_WAIT_SECONDS = 60
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE,         -- the original's absolute path
    digest TEXT NOT NULL DEFAULT '',     -- of the original; empty until it has been read
    original TEXT NOT NULL DEFAULT '',   -- the name of its copy, if the output is written from one
    output TEXT NOT NULL DEFAULT '',     -- the output's path in the shared folder
    case_name TEXT,                      -- documents with the same one share names and placeholders
    proposed_by TEXT NOT NULL DEFAULT '',-- a hash of the models and lists that its findings come from
    linked INTEGER NOT NULL DEFAULT 0,   -- whether its proposals have taken in its findings and its case's
    hidden INTEGER NOT NULL DEFAULT 0,
    doubts INTEGER NOT NULL DEFAULT 0,
    read INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL DEFAULT '',      -- a hash of all that the output depends on
    published TEXT NOT NULL DEFAULT '',  -- the state that the output was written in
    file_digest TEXT NOT NULL DEFAULT '',-- of the output as it was written
    problem TEXT NOT NULL DEFAULT ''
);
CREATE TABLE IF NOT EXISTS contents (number INTEGER PRIMARY KEY, pages TEXT, found TEXT, proposals TEXT);
CREATE TABLE IF NOT EXISTS stems (number INTEGER PRIMARY KEY, stems TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS decisions (id INTEGER PRIMARY KEY AUTOINCREMENT, decision TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS placeholders (
    scope TEXT, identity TEXT, placeholder TEXT NOT NULL, PRIMARY KEY (scope, identity)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Row:
    """One row of the table of documents."""

    number: int
    source: str
    digest: str
    original: str
    output: str
    case_name: str | None
    proposed_by: str
    linked: bool
    hidden: int
    doubts: int
    read: bool
    state: str
    published: str
    file_digest: str
    problem: str

    @property
    def scope(self) -> str:
        """The name of the documents that share placeholders with this one."""
        return str(self.number) if self.case_name is None else f"case {self.case_name}"


def private_folder(out: StrPath) -> Path:
    """The folder beside `out` that holds whatever must not be shared."""
    folder = Path(out) if Path(out).name not in ("", "..") and not Path(out).is_symlink() else real_path(out)
    return folder.with_name(f"{folder.name}.private")


class Database:
    """A connection that several threads may share. Every use of it lies inside a `transaction`."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.RLock()
        with self._explained():
            path.touch(0o600)
            self._connection = sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = FULL")
            (version,) = self._connection.execute("PRAGMA user_version").fetchone()
            if version == 0:
                self._connection.executescript(_TABLES)
        if version > VERSION:
            self.close()
            raise DataError(
                f"this redaction has format version {version}, and this release reads up to {VERSION}. "
                "Upgrade lowres-ner.",
                path,
            )

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            kind = getattr(error, "sqlite_errorname", "")
            if kind.startswith("SQLITE_BUSY"):
                raise UsageError(f"another command is writing {self.path}. Wait for it, and try again.") from error
            if kind.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise DataError(f"this is damaged ({error}). Restore it from a copy.", self.path) from error
            if kind.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise WriteError(f"{self.path}: could not be written ({error}). Check the disk's space.") from error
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

    def rows(self, condition: str = "1", *values: object) -> list[Row]:
        return [Row(*row) for row in self.run(f"SELECT * FROM documents WHERE {condition} ORDER BY number", *values)]

    def row(self, number: int) -> Row:
        if not (rows := self.rows("number = ?", number) if 0 < number < 2**63 else []):
            raise UsageError(f"there is no document {number} in this redaction.")
        return rows[0]

    def update(self, number: int, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        self.run(f"UPDATE documents SET {assignments} WHERE number = ?", *columns.values(), number)

    def setting(self, name: str) -> Any:
        found = self.run("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(found[0][0]) if found else None

    def set(self, name: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def content(self, number: int, column: str) -> Sequence[Any]:
        """A document's "pages", "found" or "proposals", as a list with an item for each page."""
        found = self.run(f"SELECT {column} FROM contents WHERE number = ?", number)
        return json.loads(found[0][0]) if found and found[0][0] else []

    def set_content(self, number: int, column: str, pages: Sequence[object]) -> None:
        self.run("INSERT OR IGNORE INTO contents (number) VALUES (?)", number)
        self.run(f"UPDATE contents SET {column} = ? WHERE number = ?", json.dumps(pages, ensure_ascii=False), number)
