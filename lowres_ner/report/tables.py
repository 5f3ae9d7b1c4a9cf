"""A benchmark's rows as tables of plain text, and those as Markdown, LaTeX and CSV."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lowres_ner.report.pages import NOTHING, duration, percent

Record = Mapping[str, Any]


class Table(NamedTuple):
    title: str
    head: list[str]
    body: list[list[str]]
    notes: list[str]


def _optional(key: str, show: Callable[[Any], str]) -> Callable[[Record], str]:
    return lambda row: NOTHING if row[key] is None else show(row[key])


def _f1(row: Record) -> str:
    if not row["seeds_finished"]:
        return str(row["status"])
    return percent(row["f1"]) + ("" if row["deviation"] is None else f" ± {percent(row['deviation'])}")


def _seeds(row: Record) -> str:
    done, wanted = row["seeds_finished"], len(row["runs"])
    return str(done) if done == wanted else f"{done} of {wanted}"


def _published(figures: Record) -> str:
    shown = (NOTHING if figures[key] is None else f"{figures[key]:g}" for key in ("precision", "recall", "f1"))
    return " / ".join(shown)


_COLUMNS: Mapping[str, Callable[[Record], str]] = {
    "System": lambda row: row["name"],
    "Seeds": _seeds,
    "P": _optional("precision", percent),
    "R": _optional("recall", percent),
    "F1": _f1,
    "Difference": _optional("paired", lambda test: f"{100 * test['difference']:+.1f}"),
    "p": _optional("paired", lambda test: f"{test['p_value']:.2g}"),
    "Valid F1": _optional("valid_f1", percent),
    "Training": _optional("training_seconds", duration),
    "Tagging words/s": _optional("words_per_second", "{:,.0f}".format),
    "MB": _optional("size_bytes", lambda size: f"{size / 1e6:,.1f}"),
    "Pieces a word": _optional("pieces_per_word", "{:.2f}".format),
    "Published P / R / F1": _optional("published", _published),
}


def table(corpus: str, rows: Sequence[Record]) -> Table:
    """The table of one corpus, without the columns that would be empty."""
    columns = {name: [_one_line(show(row)) for row in rows] for name, show in _COLUMNS.items()}
    columns = {name: cells for name, cells in columns.items() if set(cells) != {NOTHING} or name == "F1"}
    notes = ["Strict entity scores on the test split: the mean over seeds, ± the standard deviation if several."]
    if "Difference" in columns:
        reference = rows[0]["reference"]
        notes.append(f'Difference and p: the paired test against "{reference}", on the seeds in common.')
    if any(run.get("starter") for row in rows for run in row["runs"]):
        notes.append("This is model-written demonstration data. Its scores say nothing about real text.")
    sources = dict.fromkeys(row["published"]["source"] for row in rows if row["published"])
    notes += [f"Published figures, not measured here: {source}" for source in sources]
    notes += dict.fromkeys(
        f"{row['name']}: {run['status']}: {run['reason']}" for row in rows for run in row["runs"] if run["reason"]
    )
    body = [list(cells) for cells in zip(*columns.values(), strict=True)]
    return Table(_one_line(corpus), list(columns), body, [_one_line(note) for note in notes])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def to_markdown(title: str, note: str, tables: Sequence[Table]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&$~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text)

    blocks = [f"# {escape(_one_line(title))}", escape(note.strip())]
    for own in tables:
        rule = [":--", *["--:"] * (len(own.head) - 1)]
        lines = ("| " + " | ".join(map(escape, cells)) + " |" for cells in (own.head, rule, *own.body))
        notes = (f"- {escape(line)}" for line in own.notes)
        blocks += [f"## {escape(own.title)}", "\n".join(lines), "\n".join(notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"


_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", NOTHING: "--"}
    # After the \\ or \midrule that ends a row, these would be read as its argument.
    | {"[": "{[}", "*": "{*}"}
)


def to_latex(title: str, note: str, tables: Sequence[Table]) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for own in tables:
        caption = _one_line(" ".join([f"{title}: {own.title}.", note, *own.notes]))
        lines += [
            r"\begin{table}\centering",
            rf"\caption{{{caption.translate(_LATEX)}}}",
            rf"\resizebox{{\linewidth}}{{!}}{{\begin{{tabular}}{{l{'r' * (len(own.head) - 1)}}}",
            r"\toprule",
            line(own.head),
            r"\midrule",
            *map(line, own.body),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def to_csv(rows: Sequence[Record]) -> str:
    """Unrounded, with scores as fractions."""
    own = ["corpus", "name", "status", "seeds_finished", "precision", "recall", "f1", "deviation", "valid_f1"]
    own += ["training_seconds", "words_per_second", "size_bytes", "pieces_per_word", "reference"]
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow([*own, "difference", "p_value", "published_f1"])
    for row in rows:
        test, published = row["paired"] or {}, row["published"] and round(row["published"]["f1"] / 100, 6)
        cells = [*(row[key] for key in own), test.get("difference"), test.get("p_value"), published]
        # A spreadsheet would run such a name as a formula.
        writer.writerow(f"'{c}" if isinstance(c, str) and re.match(r"\s*[=+\-@]", c) else c for c in cells)
    return out.getvalue()
