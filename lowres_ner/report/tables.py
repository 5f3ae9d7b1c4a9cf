"""A benchmark's rows as tables of plain text, with the verdict and the notes that go with each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lowres_ner.report.pages import NOTHING, duration, percent
from lowres_ner.report.summary import Record, difference

BEST = "(best)"


class Table(NamedTuple):
    """`best` is the index of the winning row, and `verdict` says how sure its lead is."""

    title: str
    head: list[str]
    body: list[list[str]]
    best: int | None
    verdict: str
    notes: list[str]


def _optional(key: str, show: Callable[[Any], str]) -> Callable[[Record], str]:
    return lambda row: NOTHING if row[key] is None else show(row[key])


def _f1(row: Record) -> str:
    if not row["seeds_finished"]:
        return str(row["status"])
    if not (deviation := row["deviation"]):
        return percent(row["f1"])
    return f"{percent(row['f1'])} ± {percent(deviation) if deviation >= 0.0005 else '<0.1'}"


def _seeds(row: Record) -> str:
    done, wanted = row["seeds_finished"], len(row["runs"])
    return str(done) if done == wanted else f"{done} of {wanted}"


def _published(figures: Record) -> str:
    shown = (NOTHING if figures[key] is None else f"{figures[key]:g}" for key in ("precision", "recall", "f1"))
    return " / ".join(shown)


_COLUMNS: Mapping[str, Callable[[Record], str]] = {
    "System": lambda row: f"{row['name']} {BEST}" if row["best"] else row["name"],
    "F1": _f1,
    "Encoder alone": _optional("alone_f1", percent),
    "Token F1": _optional("token_f1", percent),
    "Token F1, encoder alone": _optional("alone_token_f1", percent),
    "P": _optional("precision", percent),
    "R": _optional("recall", percent),
    "Difference": _optional("paired", lambda test: f"{100 * test['difference']:+.1f}"),
    "p": _optional("paired", lambda test: f"{test['p_value']:.2g}"),
    "Valid F1": _optional("valid_f1", percent),
    "Valid F1, encoder alone": _optional("alone_valid_f1", percent),
    "Valid token F1": lambda row: percent(row["valid_token_f1"] if row["valid_f1"] is None else None),
    "Seeds": _seeds,
    "Training": _optional("training_seconds", duration),
    "Tagging words/s": _optional("words_per_second", "{:,.0f}".format),
    "MB": _optional("size_bytes", lambda size: f"{size / 1e6:,.1f}"),
    "Pieces a word": _optional("pieces_per_word", "{:.2f}".format),
    "Published P / R / F1": _optional("published", _published),
}


def table(corpus: str, rows: Sequence[Record]) -> Table:
    """The table of one corpus, without the columns that would be empty."""
    columns = {name: [one_line(show(row)) for row in rows] for name, show in _COLUMNS.items()}
    columns = {name: cells for name, cells in columns.items() if set(cells) != {NOTHING} or name == "F1"}
    body = [list(cells) for cells in zip(*columns.values(), strict=True)]
    best = next((number for number, row in enumerate(rows) if row["best"]), None)
    verdict = "" if best is None else one_line(_verdict(rows[best], rows))
    return Table(one_line(corpus), list(columns), body, best, verdict, list(dict.fromkeys(map(one_line, _notes(rows)))))


def one_line(text: str) -> str:
    return " ".join(text.split())


def _verdict(best: Record, rows: Sequence[Record]) -> str:
    second = next(row for row in rows if row["name"] == best["lead"]["runner_up"])
    own, other = percent(best["valid_f1"]), percent(second["valid_f1"])
    if own == other:
        choice = f'"{best["name"]}" is level with "{second["name"]}" as the best by validation F1 ({own}).'
    else:
        choice = f'"{best["name"]}" is the best by validation F1 ({own}), ahead of "{second["name"]}" ({other}).'
    if test := best["lead"]["paired"]:
        return f"{choice} On the test split it {difference(test)}."
    return f"{choice} The two share no test split, so its lead may be chance."


def _notes(rows: Sequence[Record]) -> Iterator[str]:
    yield (
        "F1, P and R are exact entity scores on the test split: the mean over seeds, ± the standard deviation. "
        "Token F1 is on the corpus's tokens, as papers report it."
    )
    if any(row["alone_valid_f1"] is not None for row in rows):
        yield "Encoder alone: an ensemble's fine-tuned encoder, without the other members."
    if any(row["paired"] for row in rows):
        yield f'Difference and p: the paired test against "{rows[0]["reference"]}", on the seeds in common.'
    if same := [f'"{row["name"]}"' for row in rows if row["deviation"] == 0]:
        yield f"Every seed gave the same F1 for {', '.join(same)}. That does not make it certain on other text."
    for row in rows:
        if row["published"]:
            yield f"Published figures, not measured here: {row['published']['source']}"
        for run in row["runs"]:
            if run.get("starter"):
                yield "This is model-written demonstration data. Its scores say nothing about real text."
            if other := run.get("trained_otherwise"):
                how = "by an older release, on its own splits" if other["older_release"] else "on another set-up"
                settings = ", ".join(f"{key}={value}" for key, value in other["settings"].items())
                yield (
                    f"{row['name']}: trained {how}, with {settings}." if settings else f"{row['name']}: trained {how}."
                )
            if run["reason"]:
                yield f"{row['name']}: {run['status']}: {run['reason']}"
