"""Comparing the rows of one corpus: which is best, and whether a difference may be chance."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from lowres_ner.benchmarking.rescoring import Rescored
from lowres_ner.scoring.significance import Counts, compare_counts, f1_of

BySeed = Mapping[int | None, Rescored]


def compare_rows(records: Sequence[dict[str, Any]], tests: Sequence[BySeed], reference: str | None) -> None:
    """Fill in the records' `best`, `lead`, `reference` and `paired`.

    Rows are ranked by validation, so that the test split can still tell whether the winner's lead is real.
    """
    ranked = [number for number, record in enumerate(records) if record["valid_f1"] is not None]
    ranked.sort(key=lambda number: -records[number]["valid_f1"])
    if len(ranked) > 1:
        best, second = ranked[:2]
        lead = {"runner_up": records[second]["name"], "paired": paired(tests[best], tests[second])}
        records[best].update(best=True, lead=lead)
    order = [*ranked, *range(len(records))]
    base = next((number for number in order if tests[number] and reference in (None, records[number]["name"])), None)
    if base is None:
        return
    for number, record in enumerate(records):
        record["reference"] = records[base]["name"]
        record["paired"] = None if number == base else paired(tests[number], tests[base])


def paired(own: BySeed, base: BySeed) -> dict[str, Any] | None:
    """The paired test, over the seeds for which both have the same test records.

    A text's counts add up over the seeds, as seeds make no new test data.
    """
    seeds = [seed for seed in own if seed in base and own[seed].texts == base[seed].texts]
    if not seeds:
        return None
    totals: dict[str, Counts] = {}
    for seed in seeds:
        for text, counts in zip(own[seed].texts, np.hstack([own[seed].counts, base[seed].counts]), strict=True):
            totals[text] = totals.get(text, 0) + counts
    both = np.array(list(totals.values()))
    difference = fmean(f1_of(own[seed].counts) - f1_of(base[seed].counts) for seed in seeds)
    return {**compare_counts(both[:, :2], both[:, 2:]), "difference": difference, "seeds": seeds}
