"""Translations that the user supplies: a text and its translation on each row."""

import csv
import json
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.plugin import InputFile
from lowres_ner.plugin.findings import logged

Row = tuple[int, list[str]]
_DIALECTS: tuple[tuple[str, Any], ...] = (
    ("\t", csv.QUOTE_NONE),
    ("\t", csv.QUOTE_MINIMAL),
    (",", csv.QUOTE_MINIMAL),
    (";", csv.QUOTE_MINIMAL),
)


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def blank_translations(texts: Iterable[str]) -> str:
    """JSONL for a translator to fill in, which `read_translations` then reads."""
    return "".join(json.dumps({"source": text, "target": ""}, ensure_ascii=False) + "\n" for text in texts)


def read_translations(path: Path, texts: Collection[str]) -> dict[str, list[str]]:
    """The translations that the file gives for each of `texts`. Other rows are ignored."""
    wanted = set(map(_key, texts))
    with logged() as report:
        file = InputFile(path, report)
        rows = list(_json_rows(file)) if file.head.lstrip().startswith("{") else _table_rows(file, wanted)
    found: dict[str, list[str]] = {}
    for line, (source, *cells) in rows:
        cells = [cell.strip() for cell in cells if cell.strip()]
        if _key(source) not in wanted or not cells:
            continue
        if len(cells) > 1:
            raise DataError(
                f"this row has {len(cells) + 1} cells, not a text and its translation. "
                "Remove the others, or quote a cell that holds the separator.",
                file.at(line),
            )
        found.setdefault(_key(source), []).append(cells[0])
    if not found:
        raise DataError(
            "no row has a text of the corpus and then its translation. `project --list` prints the texts.",
            file.name,
        )
    return {text: list(dict.fromkeys(found.get(_key(text), ()))) for text in texts}


def _json_rows(file: InputFile) -> Iterator[Row]:
    for number, line in file.lines():
        if line.strip():
            try:
                record = json.loads(line)
                yield number, [record["source"].strip(), (record["target"] or "").strip()]
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                raise DataError(
                    'this line is not {"source": TEXT, "target": TEXT}. Correct it.', file.at(number)
                ) from error


def _by_heading(rows: list[Row]) -> list[Row]:
    """Columns headed source and target may stand anywhere, among others."""
    for place, (_, heading) in enumerate(rows[:10]):
        names = [cell.strip().lower() for cell in heading]
        if "source" in names and "target" in names:
            columns = names.index("source"), names.index("target")
            # Cells beyond the heading are kept, so that a row split by a stray separator is still refused.
            return [
                (line, [*(row[column] for column in columns), *row[len(names) :]])
                for line, row in rows[place + 1 :]
                if len(row) > max(columns)
            ]
    return rows


def _table_rows(file: InputFile, wanted: set[str]) -> list[Row]:
    """Sentences are full of commas and quotes, so the right dialect is the one that finds the most texts."""
    lines = [line for _, line in file.lines()]
    readings = []
    for delimiter, quoting in _DIALECTS:
        reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True)
        try:
            readings.append(_by_heading([(reader.line_num, row) for row in reader if len(row) > 1]))
        except csv.Error:
            continue
    return max(readings, key=lambda rows: sum(_key(row[0]) in wanted for _, row in rows), default=[])
