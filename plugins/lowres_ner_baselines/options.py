"""Checking a method's own settings before it trains."""

from collections.abc import Mapping
from math import inf
from typing import Any

from lowres_ner.errors import UsageError


def checked(options: Mapping[str, Any], *, may_be_zero: tuple[str, ...] = ()) -> Mapping[str, Any]:
    for name, value in options.items():
        if not (0 < value < inf or (value == 0 and name in may_be_zero)):
            least = "0 or more" if name in may_be_zero else "above 0"
            raise UsageError(f"options.{name} is {value}, and must be a number {least}.")
    return options
