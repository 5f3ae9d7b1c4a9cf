"""The templates. Everything put into one is escaped, and a page may load nothing from anywhere."""

from functools import cache
from typing import Any

import jinja2

from lowres_ner.report.summary import confused_types, difference, interval

NOTHING = "\N{EN DASH}"


def render(template: str, **values: Any) -> str:
    """The page that a template makes of the values."""
    return _environment().get_template(template).render(values)


def percent(fraction: float | None) -> str:
    return NOTHING if fraction is None else f"{100 * fraction:.1f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("lowres_ner.report"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "duration": duration, "count": "{:,.0f}".format}
    environment.filters |= {"interval": interval, "difference": difference, "confused_types": confused_types}
    return environment
