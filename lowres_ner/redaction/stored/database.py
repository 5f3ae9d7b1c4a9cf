"""The SQLite file that holds a redaction's texts, proposals, decisions and placeholders."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, real_path
from lowres_ner.files.database import SqliteFile
from lowres_ner.files.locks import writing

VERSION = 1
FILE = "redaction.sqlite"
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


class Database(SqliteFile):
    """A redaction's file, which is created if it is missing."""

    def __init__(self, path: Path) -> None:
        with writing(path):
            path.touch(0o600)
        super().__init__(path, "redaction", VERSION, _TABLES)

    def rows(self, condition: str = "1", *values: object) -> list[Row]:
        return [Row(*row) for row in self.run(f"SELECT * FROM documents WHERE {condition} ORDER BY number", *values)]

    def row(self, number: int) -> Row:
        if not (rows := self.rows("number = ?", number) if 0 < number < 2**63 else []):
            raise UsageError(f"there is no document {number} in this redaction.")
        return rows[0]

    def update(self, number: int, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        self.run(f"UPDATE documents SET {assignments} WHERE number = ?", *columns.values(), number)

    def content(self, number: int, column: str) -> Sequence[Any]:
        """A document's "pages", "found" or "proposals", as a list with an item for each page."""
        found = self.run(f"SELECT {column} FROM contents WHERE number = ?", number)
        return json.loads(found[0][0]) if found and found[0][0] else []

    def set_content(self, number: int, column: str, pages: Sequence[object]) -> None:
        self.run("INSERT OR IGNORE INTO contents (number) VALUES (?)", number)
        self.run(f"UPDATE contents SET {column} = ? WHERE number = ?", json.dumps(pages, ensure_ascii=False), number)
