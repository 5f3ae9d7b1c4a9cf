"""A benchmark's results in every format."""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup

from lowres_ner.report import plots
from lowres_ner.report.pages import render
from lowres_ner.report.summary import Record
from lowres_ner.report.table_formats import to_csv, to_latex, to_markdown
from lowres_ner.report.tables import table

SUFFIXES = ("json", "md", "csv", "tex", "html")
_BARS = (
    ("f1", "Test F1", 100),
    ("training_seconds", "Training, seconds", 1),
    ("words_per_second", "Tagging, words a second", 1),
    ("size_bytes", "Size, MB", 1e-6),
    ("pieces_per_word", "Pieces a word", 1),
)


def render_benchmark(results: Record) -> dict[str, str]:
    """Each file's text, by its suffix."""
    title, note = results["title"], results["note"]
    corpora = _corpora(results)
    tables = [table(corpus, rows) for corpus, rows in corpora.items()]
    drawings = [[*_bars(rows), *_sweeps(rows), *_curves(rows)] for rows in corpora.values()]
    return {
        "json": json.dumps(results, ensure_ascii=False, indent=2) + "\n",
        "md": markdown(results),
        "csv": to_csv(results["rows"]),
        "tex": to_latex(title, note, tables),
        "html": render("benchmark.html", title=title, note=note, parts=zip(tables, drawings, strict=True)),
    }


def markdown(results: Record) -> str:
    """The text of results.md, which the command also prints."""
    tables = [table(corpus, rows) for corpus, rows in _corpora(results).items()]
    return to_markdown(results["title"], results["note"], tables)


def _corpora(results: Record) -> dict[str, list[Record]]:
    return {corpus: list(rows) for corpus, rows in groupby(results["rows"], lambda row: row["corpus"])}


def _bars(rows: Sequence[Record]) -> Iterator[Markup]:
    for key, title, scale in _BARS:
        bars = []
        for row in rows:
            if row[key] is not None:
                spread = (row["deviation"] or 0) if key == "f1" else 0
                bars.append(plots.Bar(row["name"], scale * row[key], scale * spread, row["best"]))
            if key == "f1" and row["alone_f1"] is not None:
                bars.append(plots.Bar(f"{row['name']}, encoder alone", scale * row["alone_f1"]))
        if bars:
            yield plots.bars(bars, title)


def _sweeps(rows: Sequence[Record]) -> Iterator[Markup]:
    """F1 by each swept setting. Validation comes first, since that is the plot to choose a value by."""
    for key, title in (("valid_f1", "Validation F1"), ("f1", "Test F1")):
        settings: dict[str, dict[str, list[tuple[float, float]]]] = {}
        for row in rows:
            if (sweep := row["sweep"]) and row[key] is not None and type(sweep["value"]) in (int, float):
                points = settings.setdefault(sweep["setting"], {}).setdefault(sweep["series"], [])
                points.append((sweep["value"], 100 * row[key]))
        for setting, series in settings.items():
            yield plots.lines({name: sorted(points) for name, points in series.items()}, setting, title)


def _curves(rows: Sequence[Record]) -> Iterator[Markup]:
    """Each row's first finished seed. One that was validated once, like the CRF, has no curve."""
    histories: dict[str, list[Record]] = {
        row["name"]: next((run["history"] for run in row["runs"] if "history" in run), []) for row in rows
    }
    curved = {name: history for name, history in histories.items() if sum("valid_f1" in e for e in history) > 1}
    return plots.curves(curved)
