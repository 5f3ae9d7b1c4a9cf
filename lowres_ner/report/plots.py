"""Plots as SVG to put inside a page."""

import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Points = Sequence[tuple[float, float]]
# Text stays text for the browser to shape, "$" in a name is no formula, and ids are the same every time.
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "lowres-ner",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


class Bar(NamedTuple):
    name: str
    value: float
    spread: float = 0
    best: bool = False


def lines(series: Mapping[str, Points], x_title: str, y_title: str) -> Markup:
    """A line for each series, with a legend if they have names."""

    def draw(axes: "Axes") -> None:
        for number, (name, points) in enumerate(series.items()):
            style = ("-", "--", ":")[number // 10 % 3]  # There are ten colours.
            axes.plot(*zip(*points, strict=True), style, marker="o", markersize=3, label=name)
        axes.set(xlabel=x_title, ylabel=y_title)
        if all(float(x).is_integer() for points in series.values() for x, _ in points):
            axes.locator_params(axis="x", integer=True)
        axes.grid(alpha=0.25)
        if any(series):
            axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))

    return _svg(draw, (5.5, 3.2) if any(series) else (4.4, 2.6), f"{y_title} by {x_title}")


def curves(histories: Mapping[str, Sequence[Mapping[str, float]]]) -> Iterator[Markup]:
    """Loss and validation F1 by epoch, a line for each history."""
    for key, title, scale in (("loss", "Training loss", 1), ("valid_f1", "Validation F1", 100)):
        series = {
            name: [(entry["epoch"], scale * entry[key]) for entry in history if entry.get(key) is not None]
            for name, history in histories.items()
        }
        # One figure at the end of a long history, as the CRF has, is no curve.
        drawn = {name: points for name, points in series.items() if len(points) > (len(histories[name]) > 1)}
        if drawn:
            yield lines(drawn, "Epoch", title)


def bars(rows: Sequence[Bar], title: str) -> Markup:
    """Horizontal bars, the first on top, each with its value and a whisker of its spread. The best is darker."""
    names, values, spreads, best = zip(*rows, strict=True)
    colours = ["#2f6fad" if own else "#9cc3e6" for own in best]

    def draw(axes: "Axes") -> None:
        drawn = axes.barh(range(len(names)), values, xerr=spreads if any(spreads) else None, color=colours)
        axes.bar_label(drawn, [f"{value:,.{0 if value >= 1000 else 1}f}" for value in values], padding=3)
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel=title, ylim=(len(names) - 0.4, -0.6))
        axes.margins(x=0.12)
        axes.set_xlim(0, None if any(values) else 1)

    return _svg(draw, (5.5, 0.3 + 0.28 * len(names)), title)


def _svg(draw: Callable[["Axes"], None], inches: tuple[float, float], title: str) -> Markup:
    import warnings

    from matplotlib import rc_context
    from matplotlib.figure import Figure

    out = io.StringIO()
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # The browser's fonts draw the text.
        figure = Figure(figsize=inches)
        draw(figure.add_subplot())
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(out, format="svg", bbox_inches="tight", metadata=metadata)
    opening, body = out.getvalue().partition("<svg")[2].split(">", 1)
    # HTML needs no namespaces, and a page may not hold an id twice.
    opening = re.sub(r' xmlns(:\w+)?="[^"]*"', "", opening)
    body = re.sub(r'<g id="[^"]*"', "<g", body)
    return Markup('<svg role="img" aria-label="{}"').format(title) + Markup(f"{opening}>{body}")
