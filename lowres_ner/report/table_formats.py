"""A benchmark's tables as Markdown, LaTeX and CSV. Names stay text in each."""

import csv
import io
import re
from collections.abc import Callable, Sequence

from tabulate import tabulate

from lowres_ner.report.pages import NOTHING
from lowres_ner.report.summary import Record
from lowres_ner.report.tables import Table, one_line

_LATEX = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$", NOTHING: "--"}
    # After the \\ or \midrule that ends a row, these would be read as its argument.
    | {"[": "{[}", "*": "{*}"}
)
_CSV_COLUMNS = (
    "corpus", "name", "status", "seeds_finished", "precision", "recall", "f1", "deviation", "valid_f1",
    "training_seconds", "words_per_second", "size_bytes", "pieces_per_word", "reference",
    "difference", "p_value", "published_f1",
    "best", "token_f1", "macro_f1", "valid_token_f1", "alone_f1", "alone_token_f1", "alone_valid_f1",
)  # fmt: skip


def to_markdown(title: str, note: str, tables: Sequence[Table]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&$~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", text)

    blocks = [f"# {escape(one_line(title))}", escape(note.strip())]
    for own in tables:
        notes = "\n".join(f"- {escape(line)}" for line in own.notes)
        blocks += [f"## {escape(own.title)}", escape(own.verdict), _grid(own, "pipe", escape), notes]
    return "\n\n".join(filter(None, blocks)) + "\n"


def to_latex(title: str, note: str, tables: Sequence[Table]) -> str:
    def escape(text: str) -> str:
        return re.sub('"(.*?)"', r"``\1''", text.translate(_LATEX))

    lines = [r"% Needs \usepackage{booktabs,graphicx}."]
    for own in tables:
        caption = one_line(" ".join([f"{title}: {own.title}.", note, own.verdict, *own.notes]))
        # tabulate's booktabs format would escape the cells a second time.
        grid = _grid(own, "latex_raw", escape)
        for rule in (r"\toprule", r"\midrule", r"\bottomrule"):
            grid = grid.replace(r"\hline", rule, 1)
        lines += [
            r"\begin{table}\centering",
            rf"\caption{{{escape(caption)}}}",
            rf"\resizebox{{\linewidth}}{{!}}{{{grid}}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def to_csv(rows: Sequence[Record]) -> str:
    """Unrounded, with scores as fractions."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(_CSV_COLUMNS)
    for row in rows:
        published = row["published"] and round(row["published"]["f1"] / 100, 6)
        figures = {**row, **(row["paired"] or {}), "published_f1": published}
        # A spreadsheet would run such a name as a formula.
        cells = (figures.get(key) for key in _CSV_COLUMNS)
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) else cell for cell in cells
        )
    return out.getvalue()


def _grid(table: Table, style: str, escape: Callable[[str], str]) -> str:
    head, *body = ([escape(cell) for cell in cells] for cells in (table.head, *table.body))
    sides = ["left", *["right"] * (len(head) - 1)]
    return str(tabulate(body, head, tablefmt=style, colalign=sides, disable_numparse=True))
